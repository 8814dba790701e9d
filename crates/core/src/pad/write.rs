//! Append, replace and edit.

use anyhow::{Result, ensure};

use super::change::Change;
use super::folder::Pad;
use super::history::{Kind, Reason, VersionId};
use super::masks::Hidden;
use super::page::Page;
use super::revision::{Revision, Target};
use super::{filing, masks, repeats};
use crate::calendar::day::Day;
use crate::failure::{self, bad_content, refused, wrong_call};
use crate::files::text_file::{with_bare_line_ends, with_lf};
use crate::text::markdown::part::Title;
use crate::text::markdown::projects::{self, Project, Scope};
use crate::text::markdown::{blocks, nesting, sections};
use crate::text::phrase::excerpt;
use crate::text::{lines, secrets};

pub const WRITE_BYTES: usize = 1 << 20;

pub use super::revision::Mode;

/// A checked request to change a day.
#[derive(Clone, Debug)]
pub struct Write {
    revision: Revision,
    reach: Reach,
    /// The writer's own project.
    own: Option<Project>,
    id: Option<VersionId>,
}

/// Which part of the day a write goes to.
#[derive(Clone, Debug)]
enum Reach {
    /// The day as one text, in which a Project heading is a heading like any other.
    Day,
    Named(Scope),
    /// The writer's own part, because no other was named. An edit then looks further.
    Own(Scope),
}

impl Write {
    /// An empty `heading` or `old` is none: models fill optional arguments that way.
    pub fn new(mode: Mode, content: &str, heading: &str, old: &str) -> Result<Self> {
        ensure_within_limit(content.len().max(heading.len()).max(old.len()))?;
        ensure!(
            mode != Mode::Append || !content.trim().is_empty(),
            wrong_call!("nothing to append: the content is empty")
        );
        ensure!(
            mode != Mode::Edit || !old.is_empty(),
            wrong_call!("mode \"edit\" needs `old`, the exact text to change")
        );
        ensure!(mode == Mode::Edit || old.is_empty(), wrong_call!("`old` only goes with mode \"edit\""));
        let heading = (!heading.trim().is_empty()).then(|| Title::parse(heading)).transpose()?;
        let revision = Revision { mode, content: with_bare_line_ends(content), old: with_lf(old).into(), heading };
        Ok(Self { revision, reach: Reach::Day, own: None, id: None })
    }

    /// With an `id`, it is carried out once, however often it is applied.
    pub fn with_id(self, id: Option<VersionId>) -> Self {
        Self { id, ..self }
    }

    /// Files it under what a `project` argument names or, if that is blank and `by_project` is on, under `own`.
    pub fn filed(self, pad: &Pad, own: Option<&Project>, argument: &str) -> Result<Self> {
        let reach = match Scope::parse(argument) {
            Some(scope) => Reach::Named(scope),
            None if pad.config.by_project => Reach::Own(Scope::of(own)),
            None => return Ok(Self { own: own.cloned(), ..self }),
        };
        let write = Self { reach, own: own.cloned(), ..self };
        ensure!(
            *write.scope() == Scope::All || !write.has_project_heading(),
            wrong_call!(
                "not written: leave the Project heading out, and give the name as `project`. To write to several at once, give `project` \"all\""
            )
        );
        if let Scope::Project(project) = write.scope() {
            write.ensure_not_kept_apart(pad, project)?;
        }
        Ok(write)
    }

    fn has_project_heading(&self) -> bool {
        self.revision.heading.as_ref().is_some_and(|title| Project::headed(&title.text).is_some())
            || !projects::named_in(&self.revision.content).is_empty()
    }

    pub fn mode(&self) -> Mode {
        self.revision.mode
    }

    /// The part that it is meant for.
    pub fn scope(&self) -> &Scope {
        match &self.reach {
            Reach::Day => &Scope::All,
            Reach::Named(scope) | Reach::Own(scope) => scope,
        }
    }

    /// Whether it writes all of its [`Self::scope`] anew.
    pub fn replaces_all(&self) -> bool {
        self.mode() == Mode::Replace && self.revision.heading.is_none()
    }

    /// Makes the change, unless `check` objects to the day as it is under the lock.
    pub fn apply(&self, pad: &Pad, day: Day, mut check: impl FnMut(&Page) -> Result<()>) -> Result<Change> {
        let kind = match self.mode() {
            Mode::Append => Kind::Append,
            Mode::Replace => Kind::Replace,
            Mode::Edit => Kind::Edit,
        };
        pad.change(day, Some(Reason { id: self.id.clone(), ..kind.into() }), |page| {
            let text = match self.without_repeat(page) {
                Some(content) if content.is_empty() => page.text().to_owned(),
                Some(content) => {
                    Self { revision: Revision { content, ..self.revision.clone() }, ..self.clone() }.revise(page)?
                }
                None if self.mode() == Mode::Edit => self.edit_as_shown(pad, page)?,
                None => self.revise(page)?,
            };
            ensure_no_new_secret(pad, page, &text)?;
            masks::ensure_none_new(text.strip_prefix(page.text()).unwrap_or(&text), page.text())?;
            self.ensure_adds_nothing_kept_apart(pad, page.text(), &text)?;
            check(page)?;
            Ok(text)
        })
    }

    /// The day's text after an edit, which sees no more of the credentials than its writer was shown.
    fn edit_as_shown(&self, pad: &Pad, page: &Page) -> Result<String> {
        let hidden = self.hidden(pad, page)?;
        let mut edit = self.clone();
        edit.revision.content = hidden.hide(&self.revision.content)?;
        edit.revision.old = hidden.hide(&self.revision.old)?;
        if let Some(title) = &mut edit.revision.heading {
            title.text = hidden.hide(&title.text)?;
        }
        if hidden.text == page.text() {
            return edit.revise(page);
        }
        page.ensure_editable()?;
        let edited = edit.revise(&page.with_text(&hidden.text)?).map_err(|error| hidden.with_masks(&error))?;
        hidden.restore(&edited)
    }

    fn hidden<'a>(&self, pad: &Pad, page: &'a Page) -> Result<Hidden<'a>> {
        let heading = self.revision.heading.as_ref().map_or("", |title| &title.text);
        Hidden::of(pad, page.text(), &[&self.revision.content, &self.revision.old, heading])
    }

    /// What is left of an append that starts with all that is already there.
    fn without_repeat(&self, page: &Page) -> Option<String> {
        let is_sectioned =
            || !matches!(self.reach, Reach::Day) && !projects::named_in(&self.revision.content).is_empty();
        match self.mode() {
            Mode::Append if is_sectioned() => repeats::new_in_each_part(page, &self.revision),
            Mode::Append => repeats::new_content(page, self.scope(), &self.revision),
            Mode::Replace | Mode::Edit => None,
        }
    }

    /// What an append did other than its writer may expect, as sentences for the result.
    pub fn remarks(&self, change: &Change) -> Vec<String> {
        let is_new = |title: &&Title| {
            let before = self.scope().text_in(change.before.text());
            self.mode() == Mode::Append
                && title.find_loosely(&nesting::outdented(&before).unwrap_or(before.into())).is_empty()
        };
        let heading = self.revision.heading.as_ref().filter(is_new).map(|_| "That heading is new.".to_owned());
        self.repeat_remark(change).into_iter().chain(heading).collect()
    }

    /// That some of an append was left out, because the day already had it.
    pub fn repeat_remark(&self, change: &Change) -> Option<String> {
        self.without_repeat(&change.before).map(|rest| match rest.as_str() {
            "" => "Nothing was added: all of the text was already there.".to_owned(),
            _ => "The text began with all that was already there, so only the rest was added.".to_owned(),
        })
    }

    /// Whether the day has the text that an edit looks for, outside its credentials.
    pub fn finds_old_in(&self, pad: &Pad, page: &Page) -> bool {
        if self.mode() != Mode::Edit {
            return false;
        }
        let Ok(hidden) = self.hidden(pad, page) else { return false };
        hidden.hide(self.revision.old.trim_end()).is_ok_and(|old| hidden.text.contains(&old))
    }

    /// What the writer should know of where its lines go. `how_to_name` tells it how to name another part.
    pub fn filing_hint(&self, pad: &Pad, change: &Change, how_to_name: &str) -> Option<String> {
        if !pad.config.is_own_pad {
            return self.opened_own_project(change).then(|| format!("For a line about something else, {how_to_name}."));
        }
        let is_for_others = matches!(&self.reach, Reach::Named(scope) if !scope.holds(self.own.as_ref()));
        is_for_others.then(|| "It stays in this project's own pad, which agents elsewhere do not get.".into())
    }

    /// Whether it began the day's section of the writer's project without having been told to.
    fn opened_own_project(&self, change: &Change) -> bool {
        let Reach::Own(Scope::Project(project)) = &self.reach else { return false };
        let has_section = |text: &str| projects::named_in(text).contains(project);
        !has_section(change.before.text()) && has_section(&change.after)
    }

    /// Where it went, for a result: `Monday 2026-05-04, project ledger, under "Plan"`.
    pub fn destination(&self, change: &Change) -> String {
        let scope = match &self.reach {
            Reach::Own(_) if self.mode() == Mode::Edit => {
                match sections::changed_parts(change.before.text(), &change.after).as_slice() {
                    [part] => Scope::of(part.as_ref()),
                    _ => Scope::All,
                }
            }
            _ => self.scope().clone(),
        };
        let comma = if scope == Scope::All { "" } else { "," };
        let under =
            self.revision.heading.as_ref().map(|title| format!("{comma} under \"{}\"", excerpt(&title.text, 80)));
        scope.within(change.before.day.with_weekday()) + &under.unwrap_or_default()
    }

    /// What stands under its heading in `text`, which is that of its scope. `None` if it has no heading.
    pub fn text_under_heading<'a>(&self, day: Day, text: &'a str) -> Result<Option<&'a str>> {
        let part = self.revision.part(Target { text, level: 0, name: &self.scope().within(day), is_outline: false })?;
        Ok(part.map(|part| &text[part.body(text)]))
    }

    /// Whether the content brought frontmatter that gave way to the day's own.
    pub fn drops_frontmatter(&self, before: &Page) -> bool {
        let [own, given] =
            [before.text(), self.revision.content.trim_start()].map(|text| blocks::split_frontmatter(text).0.trim());
        self.replaces_all() && self.scope().holds(None) && !own.is_empty() && !given.is_empty() && own != given
    }

    /// The day's text as it would be after this write.
    pub fn revise(&self, page: &Page) -> Result<String> {
        if self.mode() != Mode::Append {
            page.ensure_editable()?;
        }
        let in_part = |part: Option<&Project>| filing::revise_part(page, page.text(), part, &self.revision);
        match (&self.reach, self.mode()) {
            (Reach::Day, _) => self.revise_as_one_text(page, page.text()),
            (Reach::Own(Scope::Project(project)), Mode::Edit) => match in_part(Some(project)) {
                Err(error) if failure::Kind::of(&error) == failure::Kind::Missing => self.edit_one_part(page),
                outcome => outcome,
            },
            (Reach::Own(_), Mode::Edit) => self.edit_one_part(page),
            _ => match self.scope() {
                Scope::All => self.revise_whole_day(page),
                Scope::General => in_part(None),
                Scope::Project(project) => in_part(Some(project)),
            },
        }
    }

    /// An edit that names no project must not hand lines from one part to another, as removing a heading would.
    fn edit_one_part(&self, page: &Page) -> Result<String> {
        let text = self.revise_whole_day(page)?;
        ensure!(
            sections::changed_parts(page.text(), &text).len() <= 1,
            refused!(
                "not written: it would move lines into or out of a project's section. If you mean that, give `project` \"all\""
            )
        );
        Ok(text)
    }

    fn revise_whole_day(&self, page: &Page) -> Result<String> {
        let has_projects = !projects::named_in(&self.revision.content).is_empty();
        match self.mode() {
            Mode::Append if has_projects => filing::append_to_each_part(page, &self.revision),
            Mode::Edit if has_projects => self.revise_as_one_text(page, page.text()),
            Mode::Edit => filing::edit_any_part(page, &self.revision)?
                .map_or_else(|| self.revise_as_one_text(page, page.text()), Ok),
            _ => Ok(sections::with_general_last(
                &self.revise_as_one_text(page, &sections::with_general_last(page.text()))?,
            )),
        }
    }

    fn revise_as_one_text(&self, page: &Page, text: &str) -> Result<String> {
        let target = Target { text, level: page.level(), name: &page.day.to_string(), is_outline: false };
        self.revision.apply(target, &page.fit(&self.revision.content))
    }

    /// What such a project left in this pad may stay or go, but gets no new line.
    fn ensure_adds_nothing_kept_apart(&self, pad: &Pad, before: &str, after: &str) -> Result<()> {
        let may_reach_others = || match &self.reach {
            // A plain append goes to the day's end, whatever stands there.
            Reach::Day => self.has_project_heading(),
            Reach::Named(scope) => *scope == Scope::All,
            Reach::Own(_) => self.mode() == Mode::Edit,
        };
        if !pad.config.projects.keys().any(|project| pad.config.keeps_apart(project)) || !may_reach_others() {
            return Ok(());
        }
        for project in sections::changed_parts(before, after).into_iter().flatten() {
            let [old, new] = [before, after].map(|text| Scope::of(Some(&project)).text_in(text));
            if !lines::gone(&new, &old).is_empty() {
                self.ensure_not_kept_apart(pad, &project)?;
            }
        }
        Ok(())
    }

    fn ensure_not_kept_apart(&self, pad: &Pad, project: &Project) -> Result<()> {
        ensure!(
            !pad.config.keeps_apart(project) || self.own.as_ref() == Some(project),
            refused!(
                "not written: that project is not kept in this pad, because it is private or off. Write from its folder"
            )
        );
        Ok(())
    }
}

pub fn ensure_within_limit(bytes: usize) -> Result<()> {
    ensure!(
        bytes <= WRITE_BYTES,
        bad_content!("not written: one write is limited to 1 MiB. Save the text elsewhere and note its path")
    );
    Ok(())
}

pub(super) fn ensure_no_new_secret(pad: &Pad, page: &Page, text: &str) -> Result<()> {
    if !pad.config.refuse_secrets {
        return Ok(());
    }
    // After an append only the new end needs looking at.
    let appended =
        text.strip_prefix(page.text()).filter(|added| page.text().ends_with('\n') || added.starts_with('\n'));
    secrets::ensure_none_new(appended.unwrap_or(text), page.text())
}
