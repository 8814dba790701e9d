//! Finding a note's evidence again, in a day that may have changed since.

use scratchpad_core::Pad;
use scratchpad_core::formats::citation::Citation;
use scratchpad_core::text::phrase::single_spaced;

use crate::notes::Evidence;

/// The lines that hold the quote now, nearest to where it stood. `None` if it cites no line, or the words are gone.
pub fn locate(pad: &Pad, evidence: &Evidence) -> Option<Citation> {
    let cited = Citation::parse(&evidence.source)?;
    // An episode only grows.
    if cited.machine.is_some() {
        return Some(cited);
    }
    let (page, quote) = (pad.page(cited.day).ok()?, single_spaced(&evidence.quote));
    let holders =
        (page.first_line()..).zip(page.text().lines()).filter(|(_, line)| single_spaced(line).contains(&quote));
    let line = holders.map(|(number, _)| number).min_by_key(|number| number.abs_diff(cited.first))?;
    Some(if (cited.first..=cited.last).contains(&line) { cited } else { Citation { first: line, last: line, ..cited } })
}
