//! Changing keys in the config file, and nothing else in it.

use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, Item, Table};

use super::environment::Environment;
use super::settings::Config;
use crate::failure::outdated;
use crate::files::rewrite::Replacement;
use crate::files::text_file::TextFile;
use crate::text::lines;
pub use toml_edit::Value;

/// The config with some keys set, checked but not yet written.
pub struct Edited {
    pub config: Config,
    file: TextFile,
    text: String,
}

impl Edited {
    /// Each key is `name` or `table.name`. Comments, order and line ends stay as they are.
    pub fn with(environment: &Environment, settings: impl IntoIterator<Item = (&'static str, Value)>) -> Result<Self> {
        let path = environment.config_path()?;
        let in_file = || format!("bad config {}", path.display());
        let file = TextFile::read(&path)?.unwrap_or_default();
        file.ensure_decoded(&path)?;
        let mut document: DocumentMut = file.text().parse().with_context(in_file)?;
        for (key, value) in settings {
            set(&mut document, key, value).with_context(in_file)?;
        }
        let text = document.to_string();
        Ok(Self { config: Config::from_text(environment, &text)?, file, text })
    }

    pub fn save(self) -> Result<Config> {
        if self.text != self.file.text() {
            let replacement =
                Replacement::new(&self.config.path, self.file.stamp(), &self.file.bytes_with(&self.text)?)?;
            ensure!(replacement.publish()?, outdated!("not written: the config has just changed; try again"));
        }
        Ok(self.config)
    }
}

fn set(document: &mut DocumentMut, key: &str, mut value: Value) -> Result<()> {
    let (table, name) = match key.split_once('.') {
        Some((table, name)) => {
            if !document.contains_key(table) {
                add_table(document, table);
            }
            (&mut document[table], name)
        }
        None => (document.as_item_mut(), key),
    };
    let table = table.as_table_like_mut().with_context(|| format!("`{key}` is not in a table"))?;
    match table.get_mut(name).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(name, value.into())),
    }
    Ok(())
}

/// The comments that end the file stay above it: a key among them belongs to the table before.
fn add_table(document: &mut DocumentMut, name: &str) {
    let comments = document.trailing().as_str().unwrap_or_default().to_owned();
    let mut table = Table::new();
    if !comments.trim().is_empty() {
        table.decor_mut().set_prefix([&comments, lines::gap_after(&comments)].concat());
    }
    document.set_trailing("");
    document.insert(name, table.into());
}
