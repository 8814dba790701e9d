//! Settings: the environment first, then the config file, then the default.

pub mod catalog;
pub mod edit;
mod environment;
mod host;
mod keys;
mod memory;
mod model;
mod projects;
mod rollup;
mod settings;
mod state_dir;
pub mod usage;
mod values;

pub use self::environment::{
    CLOCK_FILE, CONFIG, DIR, Environment, OFF, PROJECT, TOKEN, TOOL_PREFIX, VARIABLES, expand,
};
pub use self::host::{Host, Profile};
pub use self::keys::{Budgets, DEFAULT_TEMPLATE, OpenItems};
pub use self::memory::Memory;
pub use self::model::{Model, Provider};
pub use self::projects::{ProjectSettings, Projects};
pub use self::rollup::Rollup;
pub use self::settings::Config;
pub use self::state_dir::{RollupDir, StateDir};
pub use self::values::time_of_day;
