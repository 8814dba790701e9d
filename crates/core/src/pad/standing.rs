//! A replace does not end a decision: only dropping it does. One that the new text leaves out is written again.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::filing;
use super::page::Page;
use super::revision::Revision;
use crate::outline::{Decision, Outline};
use crate::scope::Part;
use crate::text::phrase::{count, excerpt};

const QUOTED_CHARS: usize = 100;
const MOST_QUOTED: usize = 3;

/// The standing decisions of the day's projects that a replace leaves out.
pub struct Displaced<'a> {
    left_out: Vec<Decision<'a>>,
}

impl<'a> Displaced<'a> {
    /// One in other words counts as left out: words alone cannot tell a rewording from another decision.
    pub fn between(before: &Outline<'a>, after: &Outline) -> Self {
        let mut present: HashSet<_> =
            after.decisions().map(|decision| (decision.part.project.clone(), decision.words())).collect();
        let mut left_out: Vec<Decision> = before.decisions().collect();
        left_out.retain(|decision| {
            let project = decision.part.project.clone();
            project.is_some() && !decision.is_dropped() && present.insert((project, decision.words()))
        });
        Self { left_out }
    }

    /// `text` with those that were left out, each in its own part.
    pub fn restore(&self, page: &Page, mut text: String) -> Result<String> {
        let mut by_part: BTreeMap<&Part, String> = BTreeMap::new();
        for decision in &self.left_out {
            by_part.entry(&decision.part).or_default().push_str(&format!("- Decided: {}\n", decision.text()));
        }
        for (part, content) in by_part {
            text = filing::revise_part(page, &Outline::parse(&text), &part.scope(), &Revision::plain_append(content))?;
        }
        Ok(text)
    }

    /// A sentence for the writer.
    pub fn remark(&self) -> Option<String> {
        if self.left_out.is_empty() {
            return None;
        }
        let quoted = |decision: &Decision| format!("\"{}\"", excerpt(&decision.text(), QUOTED_CHARS));
        let texts: Vec<String> = self.left_out.iter().take(MOST_QUOTED).map(quoted).collect();
        Some(format!(
            "Kept {} that your text left out: {}. Mode \"drop\" ends one.",
            count(self.left_out.len(), "standing decision"),
            texts.join(", ")
        ))
    }
}
