use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_app::projects::{Here, LeftBehind};
use scratchpad_core::agent::projects::{Basis, Doubt};
use scratchpad_core::config::PROJECT;
use scratchpad_core::pad::known;
use scratchpad_core::text::phrase::count;
use scratchpad_core::{Day, Pad, Project};
use serde::Serialize;
use serde_json::json;

use crate::invocation::Invocation;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print one JSON object, or for `list` one array
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the projects that the days and the config name
    List,
    /// Name this folder's project; its notes go along
    Name {
        /// Any name but all, none and general
        name: String,
    },
    /// Move this project's notes to a pad of its own, apart from all others
    Private {
        /// Its folder [default: ~/scratchpad-NAME]
        #[arg(long)]
        dir: Option<PathBuf>,
    },
    /// Give agents no block and no tools in this project's folders
    Off,
    /// Use the shared pad here again
    Shared,
}

#[derive(Serialize)]
struct Row {
    project: Project,
    pad: String,
    private: bool,
    off: bool,
    days: usize,
    last_day: Option<Day>,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let here = Here::find(&invocation.environment)?;
    let changed = match &args.command {
        None => return show(&here, args.json),
        Some(Command::List) => return list(&here, args.json),
        Some(Command::Name { name }) => rename(&here, name)?,
        Some(Command::Private { dir }) => make_private(&here, dir.as_deref())?,
        Some(Command::Off) => {
            let (off, left_behind) = here.turn_off()?;
            report_left_behind(&left_behind);
            off
        }
        Some(Command::Shared) => make_shared(&here)?,
    };
    show(&changed, args.json)
}

fn rename<'a>(here: &Here<'a>, name: &str) -> Result<Here<'a>> {
    let (renamed, moved) = here.name(name)?;
    output::messages(&moved);
    Ok(renamed)
}

fn make_private<'a>(here: &Here<'a>, dir: Option<&Path>) -> Result<Here<'a>> {
    let (private, moved) = here.make_private(dir)?;
    output::messages(&moved);
    output::message("The rollup sends this pad to no model, unless its table in the config has `model = true`.");
    Ok(private)
}

fn report_left_behind(&LeftBehind { days, conversations }: &LeftBehind) {
    if days + conversations > 0 {
        output::message(&format!(
            "Nothing was moved: the shared pad still has {} and {} of this project, with any open tasks.\n\
             To take them out of it, run `scratchpad project private`, and then `scratchpad project off` again.",
            count(days, "day"),
            count(conversations, "conversation")
        ));
    } else {
        output::message("The shared pad has nothing of this project.");
    }
}

fn make_shared<'a>(here: &Here<'a>) -> Result<Here<'a>> {
    let (shared, tables) = here.make_shared()?;
    if matches!(here.place.doubt, Some(Doubt::Marked { .. })) {
        output::message(
            "This folder uses the shared pad again. A machine whose config has it private or off keeps it so.",
        );
    } else if tables.is_empty() {
        output::message("Nothing changed: this folder is neither private nor off.");
    }
    for (project, table) in tables.iter().filter_map(|project| here.config.projects.get_key_value(project)) {
        let own_pad =
            table.dir.as_ref().map(|dir| format!(" What it wrote stays in {}.", dir.display())).unwrap_or_default();
        output::message(&format!("All folders of {project} use the shared pad again.{own_pad}"));
    }
    Ok(shared)
}

fn show(Here { place, .. }: &Here, json: bool) -> Result<()> {
    let (project, basis) = place.project.clone().unzip();
    let why = match (basis, &place.repository) {
        (Some(Basis::Variable), _) => format!("{PROJECT} names it"),
        (Some(Basis::Path(path)), _) => format!("the config lists {}", path.display()),
        (Some(Basis::Repository), Some(repository)) => {
            let by = if repository.origin.is_some() { "its origin" } else { "its history" };
            format!("the repository {}, known by {by}", repository.main.display())
        }
        (Some(Basis::Folder), _) => "this folder, which is no repository".into(),
        _ if place.doubt.is_some() => "it is unclear whose folder this is".into(),
        _ => "this folder is in no repository or listed path (a repository at your home folder, or the pad's \
         own, does not count)"
            .into(),
    };
    let warnings = Vec::from_iter(place.warning.clone());
    let (pad, branch) = (&place.config, place.repository.as_ref().and_then(|repository| repository.branch.as_ref()));
    warnings.iter().for_each(output::warn);
    if json {
        let fields = json!({
            "project": project, "why": why, "branch": branch, "pad": pad.dir.to_string_lossy(), "private": pad.is_own_pad,
            "off": place.is_off, "by_project": pad.by_project, "warnings": warnings,
        });
        return output::data(&fields.to_string());
    }
    let kind = if pad.is_own_pad { "this project's own" } else { "shared" };
    let agents = match (place.is_off, pad.by_project && project.is_some()) {
        _ if pad.write_refusal.is_some() => "can read the shared pad, and cannot write",
        (true, _) if pad.is_own_pad => "get nothing here; `scratchpad project private` turns it on again",
        (true, _) => "get nothing here; `scratchpad project shared` turns it on again",
        (false, true) => "start from this project's notes, and write to its section",
        (false, false) if project.is_none() => "get the whole day",
        (false, false) => "get the whole day; `scratchpad config set by_project true` gives them this project's part",
    };
    let mut rows = vec![("Project", project.map_or("none".into(), |project| project.to_string())), ("Why", why)];
    rows.extend(branch.map(|branch| ("Branch", branch.clone())));
    rows.extend([("Pad", format!("{} ({kind})", pad.dir.display())), ("Agents", agents.into())]);
    rows.iter().try_for_each(|(label, text)| output::data(&format!("{label:9}{text}")))
}

fn list(Here { config, .. }: &Here, json: bool) -> Result<()> {
    let (mut rows, mut errors) = (Vec::new(), Vec::new());
    for pad in config.of_every_pad() {
        let written = Pad::open(pad.clone())
            .and_then(|pad| known::all(&pad))
            .map_err(|error| errors.push(error))
            .unwrap_or_default();
        let mut projects: Vec<_> =
            written.into_iter().map(|known| (known.project, known.days, Some(known.last_day))).collect();
        let tables = config.projects.iter().filter(|(_, table)| *table.dir.as_ref().unwrap_or(&config.dir) == pad.dir);
        let unwritten: Vec<_> =
            tables.filter(|(name, _)| !projects.iter().any(|(project, ..)| project == *name)).collect();
        projects.extend(unwritten.into_iter().map(|(name, _)| (name.clone(), 0, None)));
        rows.extend(projects.into_iter().map(|(project, days, last_day)| Row {
            off: config.projects.get(&project).is_some_and(|table| table.off),
            pad: pad.dir.to_string_lossy().into(),
            private: pad.is_own_pad,
            project,
            days,
            last_day,
        }));
    }
    if rows.is_empty() && errors.is_empty() && !json {
        output::message("No day names a project yet. A write in a repository starts one.");
    }
    let width = rows.iter().map(|row| row.project.name().chars().count()).max().unwrap_or(0);
    output::list(&rows, json, |row| {
        let last = row.last_day.map(|day| format!(", last on {day}")).unwrap_or_default();
        let has_own_pad = config.projects.get(&row.project).is_some_and(|table| table.dir.is_some());
        let pad = match (row.private, has_own_pad) {
            (true, _) => format!("  private: {}", row.pad),
            (false, true) => "  left in the shared pad".into(),
            (false, false) => String::new(),
        };
        format!("{:width$}  {}{last}{pad}{}", row.project, count(row.days, "day"), if row.off { "  off" } else { "" })
    })?;
    output::fail_on(&errors)
}
