//! The vectors, in sqlite-vec, each under the hash of its text.
//!
//! They have a file of their own, so that they outlive an edit elsewhere in their day and a rebuilt index.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use rusqlite::auto_extension::{RawAutoExtension, register_auto_extension};
use rusqlite::{Connection, params};

use super::Model;
use crate::index::Folder;

const FILE: &str = "vectors.sqlite";

pub struct Vectors {
    db: Connection,
    /// Differs once the file has been removed and made anew.
    pub generation: i64,
}

impl Vectors {
    /// Does `job` with the folder's vectors and, if that fails, once more with none.
    pub fn work<T>(folder: &Folder, model: &Model, mut job: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        register_sqlite_vec()?;
        folder.work(FILE, |db| job(&mut Self::new(db, model)?))
    }

    /// Like [`Self::work`], but keeps a sound file: it took minutes to make, and the fault may be a full disk's.
    pub fn consult<T>(folder: &Folder, model: &Model, mut job: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        register_sqlite_vec()?;
        folder.attempt(FILE, |db| job(&mut Self::new(db, model)?)).or_else(|error| {
            let verdict =
                |db| Ok(Self::new(db, model)?.db.pragma_query_value(None, "quick_check", |row| row.get(0))?);
            match folder.attempt::<String>(FILE, verdict) {
                Ok(verdict) if verdict == "ok" => Err(error),
                _ => Self::work(folder, model, job),
            }
        })
    }

    fn new(db: Connection, model: &Model) -> Result<Self> {
        if !db.table_exists(None, "about")? {
            let Model { dimensions, identity, .. } = model;
            // `total` is the sum of `count` vectors. One that is removed stays in: it only has to be typical.
            db.execute_batch(&format!(
                "BEGIN;
                 CREATE VIRTUAL TABLE vectors USING vec0(embedding float[{dimensions}], chunk_size = 256);
                 CREATE TABLE about AS SELECT
                     {identity} AS model, random() AS generation, zeroblob(4 * {dimensions}) AS total, 0 AS count;
                 COMMIT;"
            ))?;
        }
        let (identity, generation): (i64, i64) =
            db.query_one("SELECT model, generation FROM about", [], |row| row.try_into())?;
        ensure!(identity == model.identity, "another model made it");
        Ok(Self { db, generation })
    }

    pub fn keys(&self) -> Result<HashSet<i64>> {
        Ok(self.db.prepare("SELECT rowid FROM vectors")?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub fn add(&mut self, keys: impl Iterator<Item = i64>, vectors: &[Vec<f32>]) -> Result<()> {
        let transaction = self.db.transaction()?;
        for (key, vector) in keys.zip(vectors) {
            // Another process may have embedded it meanwhile, and vec0 has no upsert.
            if !transaction.prepare_cached("SELECT 1 FROM vectors WHERE rowid = ?")?.exists([key])? {
                let blob = to_blob(vector);
                transaction
                    .prepare_cached("INSERT INTO vectors (rowid, embedding) VALUES (?, ?)")?
                    .execute(params![key, blob])?;
                transaction
                    .prepare_cached("UPDATE about SET total = vec_add(total, ?), count = count + 1")?
                    .execute([blob])?;
            }
        }
        Ok(transaction.commit()?)
    }

    pub fn remove(&mut self, keys: impl Iterator<Item = i64>) -> Result<()> {
        let transaction = self.db.transaction()?;
        for key in keys {
            transaction.prepare_cached("DELETE FROM vectors WHERE rowid = ?")?.execute([key])?;
        }
        Ok(transaction.commit()?)
    }

    /// The sum of the vectors, and their number.
    pub fn total(&self) -> Result<(Vec<f32>, u32)> {
        let (total, count): (Vec<u8>, u32) =
            self.db.query_one("SELECT total, count FROM about", [], |row| row.try_into())?;
        Ok((from_blob(&total), count))
    }

    /// The `count` closest to `vector`, with their keys, of all or only `among` these.
    pub fn nearest(&self, vector: &[f32], count: u32, among: Option<&[i64]>) -> Result<Vec<(i64, Vec<f32>)>> {
        let filter = if among.is_some() { "rowid IN (SELECT value FROM json_each(?3))" } else { "?3 = 'null'" };
        let sql = format!("SELECT rowid, embedding FROM vectors WHERE embedding MATCH ?1 AND k = ?2 AND {filter}");
        let mut select = self.db.prepare(&sql)?;
        let rows = select.query_map(params![to_blob(vector), count, serde_json::to_string(&among)?], |row| {
            Ok((row.get(0)?, from_blob(row.get_ref(1)?.as_blob()?)))
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Reads every page, so it fails if one is damaged.
    pub fn vacuum(&self) -> Result<()> {
        Ok(self.db.execute_batch("VACUUM")?)
    }
}

fn to_blob(vector: &[f32]) -> Vec<u8> {
    vector.iter().flat_map(|number| number.to_ne_bytes()).collect()
}

fn from_blob(blob: &[u8]) -> Vec<f32> {
    blob.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect()
}

#[allow(unsafe_code, reason = "the sqlite-vec crate offers only its C entry point")]
fn register_sqlite_vec() -> Result<()> {
    // SAFETY: the crate declares the function without arguments, but it is an SQLite extension's entry point,
    // which has this signature and opens no database. Registering it again does nothing.
    let registered = unsafe {
        register_auto_extension(std::mem::transmute::<unsafe extern "C" fn(), RawAutoExtension>(
            sqlite_vec::sqlite3_vec_init,
        ))
    };
    registered.context("cannot load sqlite-vec")
}
