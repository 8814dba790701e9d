//! The difference between two texts, in a form that leads from either to the other.

use serde::{Deserialize, Serialize};
use similar::DiffTag;

use crate::files::diff::diff;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Splice {
    /// A byte offset in the old text.
    at: usize,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub removed: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub added: String,
}

/// In the order of the text.
pub fn between(old: &str, new: &str) -> Vec<Splice> {
    match new.strip_prefix(old) {
        Some("") => return Vec::new(),
        Some(added) => return vec![Splice { at: old.len(), removed: String::new(), added: added.into() }],
        None => {}
    }
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let (mut splices, mut at) = (Vec::new(), 0);
    for (tag, removed, added) in diff(&old, &new) {
        let removed = &old[removed];
        if tag != DiffTag::Equal {
            let removed = if tag == DiffTag::Insert { String::new() } else { removed.concat() };
            let added = if tag == DiffTag::Delete { String::new() } else { new[added].concat() };
            splices.push(Splice { at, removed, added });
        }
        at += removed.iter().map(|line| line.len()).sum::<usize>();
    }
    splices
}

/// `None` if they were not made from this text.
pub fn apply(splices: &[Splice], old: &str) -> Option<String> {
    let (mut new, mut copied) = (String::with_capacity(old.len()), 0);
    for Splice { at, removed, added } in splices {
        new.extend([old.get(copied..*at)?, added]);
        if !old[*at..].starts_with(removed) {
            return None;
        }
        copied = at + removed.len();
    }
    Some(new + &old[copied..])
}

/// `None` if they did not lead to this text.
pub fn revert(splices: &[Splice], new: &str) -> Option<String> {
    let (mut old, mut rest) = (String::with_capacity(new.len()), new);
    for Splice { at, removed, added } in splices {
        let (same, changed) = rest.split_at_checked(at.checked_sub(old.len())?)?;
        old.extend([same, removed]);
        rest = changed.strip_prefix(added)?;
    }
    Some(old + rest)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TEXT: &str = "(a\n|b\n|界\n|\n|c){0,12}";

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn splices_lead_both_ways_and_never_panic_on_another_text(old in TEXT, new in TEXT, other in TEXT) {
            let splices = between(&old, &new);
            prop_assert_eq!(apply(&splices, &old), Some(new.clone()));
            prop_assert_eq!(revert(&splices, &new), Some(old));
            if let Some(changed) = apply(&splices, &other) {
                prop_assert_eq!(revert(&splices, &changed), Some(other));
            }
        }
    }
}
