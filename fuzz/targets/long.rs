//! Time that grows faster than the text, which libFuzzer reports as a timeout.
//! Input: a byte that picks the parser, then pieces divided by NUL. The second and third are repeated.

#![no_main]

use std::hint::black_box;

use scratchpad_core::Outline;
use scratchpad_core::Week;
use scratchpad_core::calendar::mention;
use scratchpad_core::formats::notes::{File, file};
use scratchpad_core::formats::week_file::file::WeekFile;
use scratchpad_core::merge::merge;
use scratchpad_core::outline::title::Title;
use scratchpad_core::text::markdown::markers;
use scratchpad_core::text::secrets;
use scratchpad_fuzz::{monday, texts};

const REPEATED_BYTES: usize = 128 << 10;
/// Dates are looked for in one note or line at a time.
const LINE_BYTES: usize = 10_000;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((parser, pieces)) = input.split_first() else { return };
    let [start, first, second, end] = texts(pieces);
    let repeated = |piece: String| piece.repeat(REPEATED_BYTES / piece.len().max(1));
    let text = [start, repeated(first), repeated(second), end].concat();
    let week = Week::of(monday());
    black_box(match parser % 11 {
        0 => Title::parse("Pad").unwrap().find(&Outline::parse(&text)).len(),
        1 => Outline::parse(&text).tasks().map(|found| found.task.key().len()).sum(),
        2 => Outline::parse(&text).decisions().count(),
        3 => secrets::mask(&text).len(),
        4 => markers::resolved(&text).len(),
        5 => merge("", &text, &format!("{text}\nb")).text.len(),
        6 => file::parse(File::Facts, &text).entries.len(),
        7 => Outline::parse(&text).texts_by_part().len(),
        8 => merge(&text, &format!("a\n{text}"), &format!("{text}\nb")).text.len(),
        9 => mention::find(&text[..text.floor_char_boundary(LINE_BYTES)], monday()).len(),
        _ => WeekFile::parse(week, &format!("{}{text}", WeekFile::new(week))).unwrap().entries.len(),
    });
});
