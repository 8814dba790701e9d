//! Changing keys in the config file, and nothing else in it.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, Table};

use super::environment::Environment;
use super::settings::Config;
use crate::failure::outdated;
use crate::files::rewrite::Replacement;
use crate::files::text_file::TextFile;
use crate::text::lines;
pub use toml_edit::{Item, Key, Value};

/// The config file as it is, to be changed key by key. Comments, order and line ends stay as they are.
pub struct ConfigFile<'a> {
    environment: &'a Environment,
    file: TextFile,
    document: DocumentMut,
}

/// The config with its changes, checked but not yet written.
pub struct Edited {
    pub config: Config,
    file: TextFile,
    text: String,
}

impl<'a> ConfigFile<'a> {
    pub fn read(environment: &'a Environment) -> Result<Self> {
        let (path, file) = read(environment)?;
        let document = file.text().parse().with_context(|| format!("bad config {}", path.display()))?;
        Ok(Self { environment, file, document })
    }

    /// `key` is its tables' names, and then its own.
    pub fn get(&self, key: &[&str]) -> Option<&Item> {
        key.iter().try_fold(self.document.as_item(), |table, name| table.get(name))
    }

    pub fn set(&mut self, key: &[&str], mut value: Value) -> Result<()> {
        let (name, tables) = key.split_last().context("the key is empty")?;
        let mut comments = self.document.trailing().as_str().unwrap_or_default().to_owned();
        let had_comments = !comments.trim().is_empty();
        let mut item = self.document.as_item_mut();
        for (depth, table) in (1..).zip(tables) {
            let parent = item.as_table_like_mut().with_context(|| format!("`{}` is not in a table", key.join(".")))?;
            item = parent.entry(table).or_insert_with(|| new_table(depth == tables.len(), &mut comments));
        }
        let table = item.as_table_like_mut().with_context(|| format!("`{}` is not in a table", key.join(".")))?;
        match table.get_mut(name).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => drop(table.insert(name, value.into())),
        }
        if had_comments && comments.is_empty() {
            self.document.set_trailing("");
        }
        Ok(())
    }

    pub fn remove(&mut self, key: &[&str]) {
        let Some((name, tables)) = key.split_last() else { return };
        let table =
            tables.iter().try_fold(self.document.as_item_mut(), |item, table| item.as_table_like_mut()?.get_mut(table));
        table.and_then(Item::as_table_like_mut).and_then(|table| table.remove(name));
    }

    pub fn checked(&self) -> Result<Edited> {
        Edited::new(self.environment, self.file.clone(), self.document.to_string())
    }
}

/// The config file's path and text; no text if there is no file.
pub fn read(environment: &Environment) -> Result<(PathBuf, TextFile)> {
    let path = environment.config_path()?;
    let file = TextFile::read(&path)?.unwrap_or_default();
    file.ensure_decoded(&path)?;
    Ok((path, file))
}

impl Edited {
    /// `text` in place of what `file` said.
    pub fn new(environment: &Environment, file: TextFile, text: String) -> Result<Self> {
        Ok(Self { config: Config::from_text(environment, &text)?, file, text })
    }

    /// Each key is `name` or `table.name`.
    pub fn with(environment: &Environment, settings: impl IntoIterator<Item = (&'static str, Value)>) -> Result<Self> {
        let mut file = ConfigFile::read(environment)?;
        for (key, value) in settings {
            file.set(&key.split('.').collect::<Vec<_>>(), value)?;
        }
        file.checked()
    }

    pub fn save(self) -> Result<Config> {
        if self.text != self.file.text() {
            let bytes = self.file.bytes_with(&self.text)?;
            let replacement = Replacement::new(&self.config.path, self.file.stamp(), &bytes)?;
            ensure!(replacement.publish()?, outdated!("not written: the config has just changed; try again"));
        }
        Ok(self.config)
    }
}

/// The `comments` that end the file go above a new table: a key among them belongs to the table before.
fn new_table(has_keys: bool, comments: &mut String) -> Item {
    let mut table = Table::new();
    table.set_implicit(!has_keys);
    if has_keys && !comments.trim().is_empty() {
        let comments = std::mem::take(comments);
        table.decor_mut().set_prefix([&comments, lines::gap_after(&comments)].concat());
    }
    table.into()
}
