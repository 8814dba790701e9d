//! A project's name, and the heading that opens its section: `## Project: ledger`.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::text::markdown::decoration;
use crate::text::phrase::{excerpt, single_spaced};

pub const LABEL: &str = "Project:";
const NAME_CHARS: usize = 100;

/// A project's name. Its case and spacing do not matter.
#[derive(Clone, Debug)]
pub struct Project {
    name: Arc<str>,
    key: Arc<str>,
}

impl Project {
    /// `None` if `name` is blank.
    pub fn named(name: &str) -> Option<Self> {
        let name = decoration::unwrapped(name);
        let is_tidy = name.len() <= NAME_CHARS && name.bytes().all(|byte| byte.is_ascii_graphic());
        let name =
            if is_tidy { name } else { &excerpt(&single_spaced(&name.replace(char::is_control, " ")), NAME_CHARS) };
        (!name.is_empty()).then(|| Self { key: name.to_lowercase().into(), name: name.into() })
    }

    /// The project that a heading with this title opens.
    pub fn headed(title: &str) -> Option<Self> {
        Self::named(decoration::after_label(title, LABEL)?)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name as it is compared with others.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Whether a topic of knowledge is its own: `Billing API`, `billing-api: deploys` and `Project: billing_api` all
    /// name `billing-api`.
    pub fn is_named_by(&self, topic: &str) -> bool {
        let letters = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
        let name = letters(self.name());
        letters(topic) == name
            || topic.split_once(':').is_some_and(|(head, _)| letters(head) == name)
            || Self::headed(topic).is_some_and(|headed| letters(headed.name()) == name)
    }

    /// `Project: ledger`.
    pub fn title(&self) -> String {
        format!("{LABEL} {}", self.name)
    }
}

impl PartialEq for Project {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Project {}

impl Hash for Project {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl Ord for Project {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl PartialOrd for Project {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Project {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(formatter)
    }
}

impl Serialize for Project {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name)
    }
}
