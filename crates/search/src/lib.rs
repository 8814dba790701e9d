//! Ranked search over the days and all that memory derives from them. It changes nothing in the pad folder.

mod document;
mod english;
mod hit;
mod index;
mod memory_file;
mod query;
mod rank;
mod reference;
mod request;
mod searcher;
mod segment;
#[cfg_attr(not(feature = "semantic"), path = "semantic/absent.rs")]
mod semantic;
mod shortlist;
mod source;
mod survey;
pub mod tools;
mod upkeep;
mod words;

pub use hit::Hit;
pub use memory_file::memory_file;
pub use request::{DEFAULT_LIMIT, Request};
pub use searcher::{Results, Searcher};
pub use semantic::fetch_model;
pub use source::Source;
pub use upkeep::{Progress, Report, Stage, erase, rebuild, refresh};
