//! Checks of the config, the folders, the zone, the days and memory.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use scratchpad_core::calendar::clock::Clock;
use scratchpad_core::pad::{conflicts, side_files};
use scratchpad_core::{Config, Environment, Pad, Place, config};

use super::finding::Finding;
use crate::vaults::Vault;

const ALL_SOUND: &str = "all readable, with no conflict copies or markers";
const ZONE_FOLDERS: [&str; 3] = ["/usr/share/zoneinfo", "/share/zoneinfo", "/etc/zoneinfo"];

pub fn check(environment: &Environment) -> Vec<Finding> {
    let config = match Config::load(environment) {
        Ok(config) => config,
        Err(error) => {
            return vec![Finding::fault("config", error, "correct that setting, or remove it for the default")];
        }
    };
    let absence = if config.path.exists() { "" } else { " does not exist, so the defaults apply" };
    let mut findings = vec![
        Finding::ok("config", format!("{}{absence}", config.path.display())),
        pad_folder("folder", &config),
        folder("history", config.state_dir.path(), "make it a folder that you can write to"),
        zone(environment, &config.clock).unwrap_or_else(|error| {
            Finding::fault("zone", error, "name a zone such as Europe/Berlin in TZ, or as `timezone` in the config")
        }),
    ];
    if environment.is_off() {
        findings.push(Finding::note(
            "switch",
            format!("{} is set: agents started from here get nothing, but Codex only with --no-daemon", config::OFF),
        ));
    }
    if let Some(vault) = Vault::exposed_without_consent(environment, &config) {
        findings.push(Finding::fault("vault", vault.exposure(), vault.how_to_choose()));
    }
    findings.extend(projects(environment, &config));
    let mut pads = config.of_every_pad().into_iter();
    findings.extend(pads.next().map(contents).unwrap_or_default());
    for own in pads {
        findings.push(pad_folder("own pad", &own));
        findings.extend(contents(own.clone()).into_iter().map(|finding| finding.to_fix_in(&own.dir)));
    }
    findings
}

fn projects(environment: &Environment, config: &Config) -> Vec<Finding> {
    let place = Place::in_environment(config.clone(), environment);
    let mut notes = Vec::new();
    if place.is_off {
        notes.push("this folder is off: agents started here get nothing".to_owned());
    }
    notes.extend(place.warning.as_ref().map(ToString::to_string));
    // One that was moved before this machine ever saw it cannot be recognised.
    for paths in
        config.projects.values().filter(|table| table.is_private_or_off()).filter_map(|table| table.paths.as_ref())
    {
        if let Some(path) = paths.first()
            && !paths.iter().any(|path| path.exists())
        {
            notes.push(format!(
                "{} is private or off, but is not there; if it has moved, set that again in its new place",
                path.display()
            ));
        }
    }
    notes.into_iter().map(|note| Finding::note("projects", note)).collect()
}

fn contents(config: Config) -> Vec<Finding> {
    let mut findings = Vec::new();
    match Pad::open_even_if_gone(config) {
        Ok(pad) if pad.ensure_present().is_err() => {}
        Ok(pad) => {
            findings.extend(days(&pad).unwrap_or_else(|error| vec![unreadable(error)]));
            findings.extend(memory(&pad));
        }
        Err(error) => {
            findings.push(Finding::fault("format", error, "use a version that knows this folder, or set another `dir`"))
        }
    }
    findings
}

fn pad_folder(check: &'static str, config: &Config) -> Finding {
    match Pad::open_even_if_gone(config.clone()).map(|pad| pad.ensure_present()) {
        Ok(Err(error)) => Finding::fault(check, error, "bring the pad back, or start a new one"),
        _ => folder(check, &config.dir, "make it a folder that you can write to, or set `dir` in the config"),
    }
}

fn folder(check: &'static str, path: &Path, mend: &str) -> Finding {
    match ensure_writable(path) {
        Ok(()) if path.exists() => Finding::ok(check, path.display()),
        Ok(()) => Finding::ok(check, format!("{} will be made when it is first needed", path.display())),
        Err(error) => Finding::fault(check, error, mend),
    }
}

fn ensure_writable(path: &Path) -> Result<()> {
    let nearest = path.ancestors().find(|place| place.symlink_metadata().is_ok()).unwrap_or(path);
    ensure!(nearest.is_dir(), "{} is not a folder", nearest.display());
    // Mode bits say nothing of ACLs or a read-only mount.
    tempfile::tempfile_in(nearest).with_context(|| format!("cannot write in {}", nearest.display()))?;
    Ok(())
}

fn zone(environment: &Environment, clock: &Clock) -> Result<Finding> {
    let name = match (&clock.zone, environment.variable("TZ").and_then(OsStr::to_str)) {
        (Some(zone), _) => format!("{zone}, from the config"),
        (None, Some(zone)) if cfg!(unix) => {
            // An unknown name is passed over in silence, and days then turn at the wrong hour.
            ensure!(is_known(zone), "TZ is {zone:?}, which this system does not know");
            format!("{zone}, from TZ")
        }
        (None, _) => "the system's".to_owned(),
    };
    let now = clock.now()?;
    let time = clock.local(now).format("%H:%M");
    Ok(Finding::ok("zone", format!("{name}; it is {time}, and today is {}", clock.day_at(now)?)))
}

fn is_known(zone: &str) -> bool {
    let name = zone.trim_start_matches(':');
    let is_rule = name.split(',').next().is_some_and(|head| !head.contains('/') && head.contains(char::is_numeric));
    is_rule || name == "UTC" || ZONE_FOLDERS.iter().any(|folder| Path::new(folder).join(name).is_file())
}

fn days(pad: &Pad) -> Result<Vec<Finding>> {
    let (unmerged, errors) = conflicts::find(pad)?;
    let conflicts = unmerged.iter().map(|found| {
        let copies = found.copies.iter().map(|copy| format!("the conflict copy {}", copy.display()));
        let mut signs: Vec<_> = copies.collect();
        if found.has_markers {
            signs.push("git conflict markers".to_owned());
        }
        Finding::fault("days", format!("{} has {}", found.day, signs.join(" and ")), "scratchpad merge")
    });
    let mut findings: Vec<_> = conflicts.chain(errors.into_iter().map(unreadable)).collect();
    if findings.is_empty() {
        findings.push(Finding::ok("days", ALL_SOUND));
    }
    let mut beside = side_files::shown(pad, &pad.list()?);
    beside.retain(|(_, path)| !unmerged.iter().any(|found| found.copies.contains(path)));
    if !beside.is_empty() {
        let names: String = beside.iter().map(|(_, path)| format!("\n{}", side_files::name(pad, path))).collect();
        let what = "these files are named after a day. They are searched, but are in no block, task list or summary. \
                    If one is a copy, `scratchpad merge FILE` merges it into its day:";
        findings.push(Finding::note("days", what.to_owned() + &names));
    }
    Ok(findings)
}

fn memory(pad: &Pad) -> Vec<Finding> {
    let (unmerged, errors) = scratchpad_memory::merge::find(pad);
    let conflicts = unmerged.iter().map(|path| {
        Finding::fault("memory", format!("{} has a conflict copy or markers", path.display()), "scratchpad merge")
    });
    let unreadable = errors.iter().map(|error| Finding::fault("memory", error, "repair that file"));
    let mut findings: Vec<_> = conflicts.chain(unreadable).collect();
    if findings.is_empty() && pad.memory_dir().exists() {
        findings.push(Finding::ok("memory", ALL_SOUND));
    }
    findings
}

fn unreadable(error: anyhow::Error) -> Finding {
    Finding::fault("days", error, "repair that file, or move it out of the folder")
}
