//! The lesson queue.

use schemars::JsonSchema;
use scratchpad_memory::lessons::{self, Lesson};
use serde::Deserialize;

use super::notes::made;
use super::{Done, Id, List};
use crate::app::App;
use crate::failure::Answer;
use crate::routes::Nothing;

/// A body with no keys. In particular, no request can name the file that a rule goes to.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoKeys {}

pub fn queue(app: &App, _: Nothing, _: Nothing) -> Answer<List<Lesson>> {
    let (queue, errors) = lessons::queue(&app.pad()?, None)?;
    Ok(List::new(queue, &errors))
}

pub fn promote(app: &App, Id { id }: Id, _: NoKeys) -> Answer<Done> {
    let (path, promoted) = lessons::promote(&app.pad()?, &id, None)?;
    Ok(made(&format!("Promoted to {}.", path.display()), promoted))
}

pub fn dismiss(app: &App, Id { id }: Id, _: NoKeys) -> Answer<Done> {
    Ok(made("Dismissed.", lessons::dismiss(&app.pad()?, &id)?))
}
