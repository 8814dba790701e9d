//! Writes to one project's part of a day, and undoing them. Input, divided by NUL: the day, the content, a heading, the
//! text to edit, and a project's name.

#![no_main]

use scratchpad_core::pad::undo::{self, Target};
use scratchpad_core::pad::write::{Mode, Write};
use scratchpad_core::text::markdown::projects::{self, Scope};
use scratchpad_fuzz::{TempPad, filled_lines, monday, put_saved, texts};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [file, content, heading, old, name] = texts(input);
    let stretches = projects::stretches(&file);
    assert_eq!(stretches.iter().map(|stretch| &file[stretch.range.clone()]).collect::<String>(), file);

    let name = if name.trim().is_empty() { "api" } else { &name };
    for (mode, old) in [(Mode::Append, ""), (Mode::Replace, ""), (Mode::Edit, &old)] {
        let TempPad { pad, home: _home, .. } = TempPad::with_config("by_project = true");
        let Ok(write) = Write::new(mode, &content, &heading, old).and_then(|it| it.filed(&pad, None, name)) else {
            continue;
        };
        put_saved(&pad.path(monday()), &file);
        let Ok(change) = write.apply(&pad, monday(), |_| Ok(())) else {
            assert_eq!(std::fs::read(pad.path(monday())).unwrap(), file.as_bytes(), "a refused write changed the file");
            continue;
        };
        let (before, after) = (change.before.text(), pad.page(monday()).unwrap().text().to_owned());
        for (project, was) in projects::parts(before) {
            if !write.scope().holds(project.as_ref()) {
                let is = Scope::of(project.as_ref()).text_in(&after);
                assert_eq!(said(&is), said(&was), "{mode:?} changed the part {project:?}: {after:?}");
            }
        }
        if mode == Mode::Append {
            let kept = filled_lines(&after);
            assert!(filled_lines(before).iter().all(|line| kept.contains(line)), "an append lost a line: {after:?}");
        } else if undo::undo(&pad, monday(), Target::Last(None), None).is_ok() {
            assert_eq!(filled_lines(pad.page(monday()).unwrap().text()), filled_lines(before), "undoing {mode:?}");
        } else {
            let kept = filled_lines(&after);
            assert!(filled_lines(before).iter().all(|line| kept.contains(line)), "{mode:?} cannot be undone");
        }
    }
});

/// The General heading comes and goes with the projects' sections.
fn said(part: &str) -> Vec<&str> {
    filled_lines(part).into_iter().filter(|line| !line.to_lowercase().contains("general")).collect()
}
