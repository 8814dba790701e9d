//! The record of a forgetting. Input, divided by NUL: the day before and after the secret, and a damaged record's end.

#![no_main]

use std::fs;

use scratchpad_core::files::disk;
use scratchpad_core::pad::forget::Forget;
use scratchpad_core::pad::forgotten::record;
use scratchpad_fuzz::{TempPad, filled_lines, monday, put, put_saved, texts};
use scratchpad_memory::forget::{catch_up, erase};

const SECRET: &str = "quokka";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [start, end, damage] = texts(input);
    let [desk, laptop] = [(); 2].map(|()| TempPad::with_config(""));
    let text_on = |machine: &TempPad| machine.pad.page(monday()).unwrap().text().to_owned();
    for machine in [&desk, &laptop] {
        put_saved(&machine.pad.path(monday()), format!("{start}{SECRET}{end}"));
    }
    let before = text_on(&desk);
    let (_, errors) = erase(&desk.pad, &Forget::new(SECRET).unwrap()).unwrap();
    assert!(errors.is_empty(), "{errors:?}");
    let [path] = disk::entries(&record::dir(&desk.pad)).unwrap().try_into().unwrap();
    let (saved, arrived) =
        (fs::read_to_string(&path).unwrap(), record::dir(&laptop.pad).join(path.file_name().unwrap()));
    assert!(!saved.contains(SECRET), "the record holds the text");

    put(&arrived, &saved);
    let errors = catch_up(&laptop.pad, &|| Ok(())).errors;
    assert!(errors.is_empty(), "{errors:?}");
    let [here, there] = [&desk, &laptop].map(text_on);
    assert!(!here.contains(SECRET) && !there.contains(SECRET), "{here:?} and {there:?}");
    assert_eq!(filled_lines(&here), filled_lines(&there), "the machines differ");
    let kept = filled_lines(&there);
    let mut others = before.lines().filter(|line| !line.contains(SECRET)).flat_map(filled_lines);
    assert!(others.all(|line| kept.contains(&line) || line.to_lowercase().contains(SECRET)), "{there:?} lost a line");

    // Whatever a record's cuts are made to say, only the lines that it names can change.
    put(&arrived, saved.replace("\"end\": ", &format!("\"end\": {damage}")));
    put_saved(&laptop.pad.path(monday()), format!("{before}\n- a wombat\n"));
    catch_up(&laptop.pad, &|| Ok(()));
    assert!(text_on(&laptop).contains("- a wombat\n"));
});
