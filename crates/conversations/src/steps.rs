//! The list of steps that an agent keeps with its host's to-do tool.

use chrono::{DateTime, Utc};
use serde_json::Value;

use crate::message::Message;

const CLOSED: [&str; 4] = ["completed", "cancelled", "abandoned", "deleted"];

pub struct StepChange {
    /// Of the record.
    pub id: String,
    pub time: DateTime<Utc>,
    pub edit: Edit,
}

pub enum Edit {
    Replace(Vec<Step>),
    /// Claude Code numbers its steps from 1, and changes one at a time.
    Add {
        number: String,
        text: String,
    },
    Update {
        number: String,
        text: Option<String>,
        status: Option<String>,
    },
}

pub struct Step {
    number: Option<String>,
    text: String,
    is_open: bool,
}

#[derive(Default)]
pub struct Steps {
    steps: Vec<Step>,
    /// The id and time of the last change, and how many messages came before it.
    last_change: Option<(String, DateTime<Utc>, usize)>,
    has_start: bool,
}

impl Edit {
    /// From objects that have a `status`, and their text under `key`.
    pub fn replace<'a>(items: impl IntoIterator<Item = &'a Value>, key: &str) -> Self {
        let step = |item: &Value| {
            let is_open = is_open(item["status"].as_str()?);
            Some(Step { number: None, text: item[key].as_str()?.into(), is_open })
        };
        Self::Replace(items.into_iter().filter_map(step).collect())
    }
}

impl Steps {
    pub(crate) fn apply(&mut self, change: StepChange, messages_before: usize) {
        self.last_change = Some((change.id, change.time, messages_before));
        match change.edit {
            Edit::Replace(steps) => (self.steps, self.has_start) = (steps, true),
            Edit::Add { number, text } => {
                self.has_start |= number == "1";
                self.steps.retain(|step| step.number.as_ref() != Some(&number));
                self.steps.push(Step { number: Some(number), text, is_open: true });
            }
            Edit::Update { number, text, status } => {
                let Some(step) = self.steps.iter_mut().find(|step| step.number.as_ref() == Some(&number)) else {
                    return;
                };
                if let Some(text) = text {
                    step.text = text;
                }
                if let Some(status) = status {
                    step.is_open = is_open(&status);
                }
            }
        }
    }

    /// Whether the list was changed in the records that were read, and begun before them.
    pub(crate) fn is_partial(&self) -> bool {
        self.last_change.is_some() && !self.has_start
    }

    pub(crate) fn open(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter(|step| step.is_open).map(|step| step.text.trim()).filter(|text| !text.is_empty())
    }

    /// With its position among the other messages. `None` if no step is open.
    pub(crate) fn as_message(&self) -> Option<(usize, Message)> {
        let (id, time, position) = self.last_change.as_ref()?;
        let list: String = self.open().map(|step| format!("\n- {step}")).collect();
        if list.is_empty() {
            return None;
        }
        Some((*position, Message::new(format!("{id} steps"), *time, false, format!("Open steps:{list}"))))
    }
}

fn is_open(status: &str) -> bool {
    !CLOSED.contains(&status)
}
