//! Writes under `only_under`. Input, divided by NUL: the file, the content, a heading, the text to edit.

#![no_main]

use scratchpad_core::Page;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::outline::title::Title;
use scratchpad_core::pad::write::{Mode, Write};
use scratchpad_fuzz::{TempPad, filled_lines, monday, put_saved, texts};

const DIARY: &str = "\n\n# Diary\n\nfor my eyes only\n";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [file, content, heading, old] = texts(input);
    // What the diary goes on with closes nothing: it only looks like the end of a fence.
    let with_diary = TextFile::decode(format!("{file}{DIARY}\n> ```\n").into());
    let page = Page::new(monday(), "day.md".into(), with_diary, Title::parse("Pad").ok());
    assert!(!page.text().contains(DIARY.trim()) || file.contains("for my eyes"), "the diary is shown");

    let TempPad { pad, home: _home, .. } = TempPad::with_config("only_under = 'Pad'");
    for (mode, old) in [(Mode::Append, ""), (Mode::Replace, ""), (Mode::Edit, &old)] {
        let Ok(write) = Write::new(mode, &content, &heading, old) else { continue };
        put_saved(&pad.path(monday()), &file);
        let Ok(change) = write.apply(&pad, monday(), |_| Ok(())) else {
            assert_eq!(std::fs::read(pad.path(monday())).unwrap(), file.as_bytes(), "a refused write changed the file");
            continue;
        };
        let after = pad.page(monday()).unwrap();
        assert_eq!(filled_lines(after.text()), filled_lines(&change.after), "{mode:?} does not read back");
        let [was, is] = [&change.before, &after].map(|page| page.outside().collect::<Vec<_>>().join("\n"));
        let (was, is) = (filled_lines(&was), filled_lines(&is));
        assert!(is == was || is == [was.as_slice(), &["## Pad"]].concat(), "{mode:?} made {is:?} of {was:?}");
    }
});
