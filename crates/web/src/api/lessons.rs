//! The lesson queue.

use scratchpad_memory::lessons::{self, Lesson};

use super::common::{Done, Id, List, NoKeys};
use crate::app::App;
use crate::failure::Answer;
use crate::routes::Nothing;

pub fn queue(app: &App, _: Nothing, _: Nothing) -> Answer<List<Lesson>> {
    let (queue, errors) = lessons::queue(&app.pad()?, None)?;
    Ok(List::new(queue, &errors))
}

pub fn promote(app: &App, Id { id }: Id, _: NoKeys) -> Answer<Done> {
    let (path, promoted) = lessons::promote(&app.pad()?, &id, None)?;
    Ok(Done::of_notes(&format!("Promoted to {}.", path.display()), promoted))
}

pub fn dismiss(app: &App, Id { id }: Id, _: NoKeys) -> Answer<Done> {
    Ok(Done::of_notes("Dismissed.", lessons::dismiss(&app.pad()?, &id)?))
}
