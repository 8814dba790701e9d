//! What a run did.

use schemars::JsonSchema;
use scratchpad_core::failure::Kind;
use scratchpad_core::text::phrase::count;
use scratchpad_core::{Day, Warning};
use serde::{Deserialize, Serialize};

use crate::model::Prompt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    RolledUp,
    /// The model failed, and the day has the computed entry.
    RolledUpUnfolded,
    AlreadyDone,
    SkippedEmpty,
    /// Too old for a model call; the day has the computed entry.
    SkippedStale,
    Error,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub status: Outcome,
    /// The newest day handled.
    pub rolled_date: Option<Day>,
    pub message: String,
    pub days: Vec<DayReport>,
    /// What a dry run would have sent, if that was asked for.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub requests: Vec<Request>,
    /// Whether the run needed the model and could not reach it.
    #[serde(skip)]
    pub is_model_absent: bool,
    /// For the person's eyes. They may repeat a provider's words, and so are never saved.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DayReport {
    pub date: Day,
    pub status: Outcome,
    /// Why it failed or, in a dry run, what would be sent where.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Request {
    pub date: Day,
    #[serde(flatten)]
    pub prompt: Prompt,
}

impl Report {
    /// Of a run that handled no day.
    pub fn without_days(status: Outcome, message: String) -> Self {
        Self {
            status,
            rolled_date: None,
            message,
            days: Vec::new(),
            requests: Vec::new(),
            is_model_absent: false,
            warnings: Vec::new(),
        }
    }

    pub fn of_error(error: &anyhow::Error) -> Self {
        Self::without_days(Outcome::Error, format!("{error:#}"))
    }
}

/// What has happened so far in a run.
#[derive(Default)]
pub(super) struct Tally {
    pub days: Vec<DayReport>,
    /// Sentences about what is no day's status.
    pub remarks: Vec<String>,
    /// Failures that belong to no one day.
    pub errors: Vec<anyhow::Error>,
    pub warnings: Vec<Warning>,
    pub requests: Vec<Request>,
    pub is_model_absent: bool,
    pub yesterday_has_entry: bool,
    /// A day failed because another process keeps the pad's lock.
    was_busy: bool,
}

impl Tally {
    pub fn day_failed(&mut self, date: Day, error: &anyhow::Error) {
        self.was_busy |= Kind::of(error) == Kind::Busy;
        self.days.push(DayReport { date, status: Outcome::Error, detail: Some(format!("{error:#}")) });
    }

    /// Whether going on would only mean waiting for the pad's lock again.
    pub fn is_locked_out(&self) -> bool {
        self.was_busy || self.errors.iter().any(|error| Kind::of(error) == Kind::Busy)
    }

    pub fn into_report(mut self) -> Report {
        self.days.sort_by_key(|day| day.date);
        let with = |status| self.days.iter().filter(move |day| day.status == status);
        let status = match self.days.last() {
            _ if !self.errors.is_empty() || with(Outcome::Error).next().is_some() => Outcome::Error,
            _ if with(Outcome::RolledUpUnfolded).next().is_some() => Outcome::RolledUpUnfolded,
            Some(newest) => newest.status,
            None if self.yesterday_has_entry => Outcome::AlreadyDone,
            None => Outcome::SkippedEmpty,
        };
        let outcomes = [
            (Outcome::RolledUp, "rolled up"),
            (Outcome::SkippedStale, "older than `catch_up_days`, computed without a model"),
            (Outcome::RolledUpUnfolded, "computed, with no summary from the model"),
            (Outcome::Error, "not rolled up"),
        ];
        let mut sentences = Vec::new();
        for (status, outcome) in outcomes {
            let Some(first) = with(status).next() else { continue };
            let cause = match &first.detail {
                Some(cause) if status != Outcome::RolledUp => format!(" ({}: {cause})", first.date),
                _ => String::new(),
            };
            sentences.push(format!("{} {outcome}{cause}.", count(with(status).count(), "day")));
        }
        match status {
            Outcome::AlreadyDone => sentences.push("Yesterday already has its entry.".into()),
            Outcome::SkippedEmpty if self.remarks.is_empty() => sentences.push("Yesterday has no content.".into()),
            _ => {}
        }
        for error in self.errors.iter().map(|error| format!("{error:#}")) {
            // A fault in the notes stops the days and the night's own work alike.
            if !sentences.iter().any(|sentence| sentence.contains(&error)) {
                sentences.push(format!("{error}."));
            }
        }
        sentences.extend(self.remarks);
        let rolled_date = self.days.iter().rfind(|day| day.status != Outcome::Error).map(|day| day.date);
        Report {
            status,
            rolled_date,
            message: sentences.join(" "),
            days: self.days,
            requests: self.requests,
            is_model_absent: self.is_model_absent,
            warnings: self.warnings,
        }
    }
}
