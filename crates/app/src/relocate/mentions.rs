//! Lines that name a project without being its own, and so stay in the shared pad.

use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::formats::memory_files::Area;
use scratchpad_core::pad::side_files;
use scratchpad_core::text::phrase::count;
use scratchpad_core::{Pad, Project};

const MOST_LISTED: usize = 3;

/// A sentence that says where they are, if there are any.
pub fn remark(pad: &Pad, project: &Project) -> Option<String> {
    let mut places = Vec::new();
    let mut search = |name: String, first_line: usize, text: &str| {
        let naming = (first_line..).zip(text.lines()).filter(|(_, line)| has_word(&line.to_lowercase(), project.key()));
        places.extend(naming.map(|(number, _)| format!("{name}:{number}")));
    };
    for page in pad.list().ok()?.days.into_iter().filter_map(|day| pad.page(day).ok()) {
        search(page.day.to_string(), page.first_line(), page.text());
    }
    let areas = [Area::Facts, Area::Knowledge, Area::Playbook, Area::Episodes];
    for file in areas.into_iter().flat_map(|area| area.current_files(pad)).flatten() {
        if let Ok(Some(source)) = TextFile::read(&file.path) {
            search(side_files::name(pad, &file.path), 1, source.text());
        }
    }
    if places.is_empty() {
        return None;
    }
    let more = if places.len() > MOST_LISTED { ", …" } else { "" };
    Some(format!(
        "The shared pad still has its name in {} outside its sections: {}{more}. To erase such a line, run \
         `scratchpad forget` outside this project.",
        count(places.len(), "line"),
        places[..places.len().min(MOST_LISTED)].join(", ")
    ))
}

fn has_word(line: &str, word: &str) -> bool {
    line.match_indices(word).any(|(start, _)| {
        !line[..start].ends_with(char::is_alphanumeric)
            && !line[start + word.len()..].starts_with(char::is_alphanumeric)
    })
}
