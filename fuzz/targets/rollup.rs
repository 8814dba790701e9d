//! From a day to its computed entry, the week's view and the block. Input: the day.

#![no_main]

use std::fs;

use scratchpad_core::agent::{block, limits};
use scratchpad_core::formats::citation::Cited;
use scratchpad_core::formats::week_file;
use scratchpad_core::text::markdown::markers;
use scratchpad_core::text::{cut, secrets};
use scratchpad_core::{Caller, Week};
use scratchpad_fuzz::{TempPad, monday, put};
use scratchpad_memory::Machine;
use scratchpad_memory::rollup::{self, Hooks, Options};
use scratchpad_memory::weeks::view::view;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let TempPad { pad, environment, home: _home } = TempPad::with_config("[memory]\nenabled = true");
    let machine = Machine::new(&environment).unwrap();
    let (day, week) = (monday(), Week::of(monday()));
    put(&pad.path(day), input);
    let hooks = Hooks { erase_index: &|| Ok(()), progress: &|_| {} };
    let [first, second] = [(); 2].map(|()| {
        let report = rollup::run(&pad, &machine, Options::default(), &hooks).unwrap();
        assert!(report.warnings.is_empty(), "{:?}", report.warnings);
        fs::read_to_string(week_file::path(&pad, week)).unwrap_or_default()
    });
    assert_eq!(first, second, "a second run changed the week");
    assert_eq!(fs::read(pad.path(day)).unwrap(), input);
    assert!(markers::conflicts(&first).is_empty() && secrets::find(&first).is_empty(), "{first:?}");

    let page = pad.page(day).unwrap();
    for shown in view(&pad, week).unwrap().days {
        assert!(!shown.edited_by_hand && shown.marker.is_none(), "{first:?}");
        assert!(shown.date == day || shown.entry.is_none(), "an entry is forged in {first:?}");
        // Quoted code has its citation on a line of its own.
        let entry = shown.entry.unwrap_or_default();
        for line in entry.lines().filter(|line| line.starts_with("- ")) {
            let cited = Cited::parse(line).expect("every statement is cited");
            let lines = 1..=page.text().lines().count();
            assert!(cited.citations.iter().all(|it| lines.contains(&it.first) && lines.contains(&it.last)), "{line:?}");
        }
    }
    assert!(
        cut::units(&block::build(&pad, &Caller::new(&environment, None), "", None).unwrap().text)
            <= limits::BLOCK_UNITS
    );
});
