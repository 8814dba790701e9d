//! Search by meaning, in a build without the `semantic` feature: every way in says so.

use anyhow::{Result, bail};
use scratchpad_core::{Environment, Pad};

use crate::Progress;
use crate::index::catalog::Place;
use crate::index::{Folder, Index};
use crate::rank::LineSet;

pub enum Model {}

pub fn fetch_model(pad: &Pad, _: &Environment, _: Progress) -> Result<()> {
    Model::load(pad).map(drop)
}

impl Model {
    pub fn load(_: &Pad) -> Result<Self> {
        bail!("`memory.semantic` is on, but this build lacks it; install with `--features semantic`, or turn it off")
    }

    pub fn is_current(&self, _: &Pad) -> bool {
        match *self {}
    }

    pub fn similar(&self, _: &Folder, _: &Index, _: &str, _: &LineSet) -> Result<Vec<(Place, f32)>> {
        match *self {}
    }

    pub fn embed_all(&self, _: &Pad, _: bool, _: Progress) -> Result<usize> {
        match *self {}
    }
}
