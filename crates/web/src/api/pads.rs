//! Days and weeks as markdown, and the rollup that leads from one to the other.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use scratchpad_core::Outline;
use scratchpad_core::{Day, Pad, Warning, Week};
use scratchpad_memory::rollup::{Options, Outcome, Report};
use scratchpad_memory::weeks::view::view;
use serde::{Deserialize, Serialize};

use super::common::{iso_day, iso_week};
use crate::app::App;
use crate::failure::{self, Answer};
use crate::routes::{Nothing, Output};

#[derive(Serialize, JsonSchema)]
pub struct ScratchPad {
    content_md: String,
    /// The date or week; "unknown" for a week with a broken header.
    period: String,
    /// Null if there is no file.
    updated_at: Option<DateTime<Utc>>,
    /// Also true with nothing but headings, comments or the untouched template.
    is_empty: bool,
}

impl Output for ScratchPad {}

#[derive(Deserialize, JsonSchema)]
pub struct Period {
    r#type: Kind,
    /// YYYY-MM-DD for a day, YYYY-Www for a week.
    #[schemars(pattern(r"^[1-9][0-9]{3}-(W[0-9]{2}|[0-9]{2}-[0-9]{2})$"))]
    period: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Daily,
    Weekly,
}

pub fn daily(app: &App, _: Nothing, _: Nothing) -> Answer<ScratchPad> {
    let pad = app.pad()?;
    of_day(&pad, pad.today()?)
}

pub fn weekly(app: &App, _: Nothing, _: Nothing) -> Answer<ScratchPad> {
    let pad = app.pad()?;
    of_week(&pad, Week::of(pad.today()?))
}

pub fn archive(app: &App, Period { r#type, period }: Period, _: Nothing) -> Answer<ScratchPad> {
    match r#type {
        Kind::Daily => iso_day(&period).and_then(|day| of_day(&app.pad()?, day)),
        Kind::Weekly => iso_week(&period).and_then(|week| of_week(&app.pad()?, week)),
    }
}

fn of_day(pad: &Pad, day: Day) -> Answer<ScratchPad> {
    let page = pad.page(day)?;
    Ok(ScratchPad {
        content_md: page.text().into(),
        period: day.to_string(),
        updated_at: page.file.stamp().and_then(|stamp| stamp.modified).map(DateTime::from),
        is_empty: !pad.has_content(&page),
    })
}

fn of_week(pad: &Pad, week: Week) -> Answer<ScratchPad> {
    let view = view(pad, week)?;
    let is_empty = Outline::parse(&view.text).content().next().is_none();
    let period = if view.is_broken { "unknown".into() } else { week.to_string() };
    Ok(ScratchPad { content_md: view.text, period, updated_at: view.modified, is_empty })
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Run {
    /// Say what would be sent where, and write and send nothing.
    dry_run: bool,
    /// Use the model for old days too.
    backfill: bool,
    /// Try every failed or abandoned day now.
    retry: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Ran {
    #[serde(flatten)]
    report: Report,
    /// What the command prints to stderr, such as why a provider refused.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Warning>,
}

impl Output for Ran {
    const IS_FAILURE: Option<fn(&Self) -> bool> = Some(|ran| ran.report.status == Outcome::Error);
}

pub fn rollup(app: &App, _: Nothing, Run { dry_run, backfill, retry }: Run) -> Answer<Ran> {
    let options = Options { dry_run, backfill, retry, shows_requests: false };
    let report = scratchpad_app::rollup::run(app.environment(), options, &|_| {});
    report.warnings.iter().for_each(failure::log);
    Ok(Ran { warnings: report.warnings.clone(), report })
}
