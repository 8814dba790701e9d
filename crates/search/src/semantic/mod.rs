//! Search by meaning: which lines get a vector when, and which are close to a query.

mod bert;
mod download;
mod matrix;
mod model;
mod tensors;
mod vectors;

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use scratchpad_core::Pad;
use scratchpad_core::text::markdown::item;
use xxhash_rust::xxh3::xxh3_64;

pub use self::download::fetch_model;
use self::matrix::dot;
pub use self::model::Model;
use self::vectors::Vectors;
use crate::index::catalog::Place;
use crate::index::{CURRENT, Folder, Index};
use crate::rank::LineSet;
use crate::{Progress, Stage};

/// How many new lines a search embeds on its way: what was just written, but never a backlog.
const EMBEDDED_BY_A_SEARCH: usize = 24;
/// How many are embedded between two turns with the lock. An interrupted run keeps what it has stored.
const BATCH: usize = 512;
/// More than the model reads.
const TEXT_BYTES: usize = 2000;

const NEAREST: u32 = 256;
/// Below this cosine, two texts have nothing to do with each other.
const UNRELATED: f32 = 0.25;
/// The mean of a few lines says little, so it counts as if this many zero vectors were among them.
const PRIOR_COUNT: f32 = 16.0;

/// The index's lines by the hash of what is embedded of them.
struct LinesByKey {
    places: HashMap<i64, Vec<Place>>,
    /// Each key once, the last indexed first.
    keys: Vec<i64>,
}

impl Model {
    /// The `wanted` lines that are close to `query`. The closest has 1.
    pub fn similar(&self, folder: &Folder, index: &Index, query: &str, wanted: &LineSet) -> Result<Vec<(Place, f32)>> {
        let lines = LinesByKey::of(index)?;
        let query = self.embed(&[query.into()])?.concat();
        let is_wanted = |place: &&Place| wanted.contains(place.line);
        let places = |key: &i64| lines.places.get(key).into_iter().flatten().filter(is_wanted);
        let wanted_keys = || lines.keys.iter().copied().filter(|key| places(key).next().is_some()).collect();
        let among: Option<Vec<i64>> = if wanted.is_full() { None } else { Some(wanted_keys()) };
        let (nearest, (total, count)) = Vectors::consult(folder, self, |vectors| {
            let missing = lines.reconcile(vectors)?;
            let new = lines.texts(index, &missing[..missing.len().min(EMBEDDED_BY_A_SEARCH)])?;
            vectors.add(missing.into_iter(), &self.embed(&new)?)?;
            Ok((vectors.nearest(&query, NEAREST, among.as_deref())?, vectors.total()?))
        })?;

        // What all of someone's notes have in common tells none of them apart.
        let centred = |vector: &[f32]| -> Vec<f32> {
            vector.iter().zip(&total).map(|(number, sum)| number - sum / (count as f32 + PRIOR_COUNT)).collect()
        };
        let direction = centred(&query);
        let related = nearest.iter().filter(|(_, vector)| dot(vector, &query) > UNRELATED).map(|(key, vector)| {
            let vector = centred(vector);
            (key, dot(&vector, &direction) / dot(&vector, &vector).sqrt())
        });
        let related: Vec<_> = related.filter(|(_, similarity)| *similarity > 0.0).collect();
        let best = related.iter().map(|(_, similarity)| *similarity).fold(0.0, f32::max);
        Ok(related
            .iter()
            .flat_map(|&(key, similarity)| places(key).map(move |place| (*place, similarity / best)))
            .collect())
    }

    /// Gives a vector to every indexed line that has none, and says how many those were.
    pub fn embed_all(&self, pad: &Pad, vacuums: bool, progress: Progress) -> Result<usize> {
        let folder = Folder::lock(pad)?;
        let (generation, keys, texts) = Index::work(&folder, CURRENT, |index| {
            let lines = LinesByKey::of(index)?;
            let (generation, keys) = Vectors::work(&folder, self, |vectors| {
                let missing = lines.reconcile(vectors)?;
                if vacuums {
                    vectors.vacuum()?;
                }
                Ok((vectors.generation, missing))
            })?;
            let texts = lines.texts(index, &keys)?;
            Ok((generation, keys, texts))
        })?;
        // Searches go on while the model works.
        drop(folder);
        let mut done = 0;
        for (batch, texts) in keys.chunks(BATCH).zip(texts.chunks(BATCH)) {
            progress(Stage::Vectors, done, keys.len());
            let embedded = self.embed(texts)?;
            let is_stored = Vectors::consult(&Folder::lock(pad)?, self, |vectors| {
                // After a `forget`, these texts may include the one that must go.
                if vectors.generation != generation {
                    return Ok(false);
                }
                vectors.add(batch.iter().copied(), &embedded)?;
                Ok(true)
            })?;
            ensure!(is_stored, "the index was erased meanwhile; run `scratchpad reindex` again");
            done += batch.len();
        }
        Ok(done)
    }
}

impl LinesByKey {
    fn of(index: &Index) -> Result<Self> {
        let mut lines = Self { places: HashMap::with_capacity(index.catalog.shapes.len()), keys: Vec::new() };
        let mut select = index.db.prepare("SELECT id, text FROM lines ORDER BY id DESC")?;
        let mut rows = select.query([])?;
        let mut near = 0;
        while let Some(row) = rows.next()? {
            let place = index.catalog.place(row.get(0)?, near)?;
            let key = xxh3_64(embedded_part(row.get_ref(1)?.as_str()?).as_bytes()).cast_signed() & i64::MAX;
            let places = lines.places.entry(key).or_default();
            if places.is_empty() {
                lines.keys.push(key);
            }
            places.push(place);
            near = place.entry;
        }
        Ok(lines)
    }

    /// Removes the vectors of lines that are gone, and gives the keys of those that have none.
    fn reconcile(&self, vectors: &mut Vectors) -> Result<Vec<i64>> {
        let stored: HashSet<i64> = vectors.keys()?;
        vectors.remove(stored.iter().copied().filter(|key| !self.places.contains_key(key)))?;
        Ok(self.keys.iter().copied().filter(|key| !stored.contains(key)).collect())
    }

    fn texts(&self, index: &Index, keys: &[i64]) -> Result<Vec<String>> {
        let place = |key| self.places.get(key).and_then(|places| places.first()).context("a key has no line");
        keys.iter().map(|key| Ok(embedded_part(&index.line(*place(key)?)?.text).into())).collect()
    }
}

/// Without its list marker and box, so that ticking an item keeps its vector.
fn embedded_part(line: &str) -> &str {
    let text = item::item_words(line).unwrap_or(line);
    &text[..text.floor_char_boundary(TEXT_BYTES)]
}
