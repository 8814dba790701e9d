//! Asking an agent to condense what is over the soft budget.

use super::caller::Caller;
use crate::pad::change::Change;
use crate::pad::folder::Pad;
use crate::text::cut;
use crate::text::markdown::projects::Scope;
use crate::text::markdown::sections;
use crate::text::phrase::grouped;

/// The request for `text`, which is that of `scope`, if it is over.
pub fn request(pad: &Pad, caller: &Caller, scope: &Scope, text: &str) -> Option<String> {
    let (length, budget) = (cut::length(text), pad.config.context.soft_budget);
    let (subject, argument) = match scope {
        Scope::All => ("The day".into(), String::new()),
        Scope::General => ("The general part".into(), " and project \"none\"".into()),
        Scope::Project(project) => (format!("Project {project}"), format!(" and project {:?}", project.name())),
    };
    let argument = if *scope == Scope::of(caller.project.as_ref()) { "" } else { &argument };
    (length > budget).then(|| {
        format!(
            "{subject} has {} characters, over its budget of {}: condense it with mode \"replace\"{argument}.",
            grouped(length),
            grouped(budget)
        )
    })
}

/// With `by_project`, the budget holds for each part, and only those that were just written are asked about.
pub fn requests_after(pad: &Pad, caller: &Caller, change: &Change) -> Vec<String> {
    if !pad.config.by_project {
        return Vec::from_iter(request(pad, caller, &Scope::All, &change.after));
    }
    if cut::length(&change.after) <= pad.config.context.soft_budget {
        return Vec::new();
    }
    let written =
        sections::changed_parts(change.before.text(), &change.after).into_iter().map(|part| Scope::of(part.as_ref()));
    written.filter_map(|scope| request(pad, caller, &scope, &scope.text_in(&change.after))).collect()
}
