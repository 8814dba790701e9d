//! The embedding model: from texts to vectors of length 1.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use rayon::prelude::*;
use scratchpad_core::Pad;
use scratchpad_core::files::disk::Stamp;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::{
    DecoderWrapper, NormalizerWrapper, PostProcessorWrapper, PreTokenizerWrapper, Tokenizer, TokenizerImpl,
    TruncationParams,
};

use super::bert::{Bert, Config};
use super::matrix::dot;
use super::tensors::Tensors;

pub const NAME: &str = "all-MiniLM-L6-v2";
pub const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// The model was trained on no more.
const MOST_TOKENS: usize = 128;
/// In one pass through the model, on one core. Fewer make small products, and more outgrow its cache.
const BATCH_TOKENS: usize = 512;

pub struct Model {
    dir: PathBuf,
    /// Of the file of weights, when it was mapped.
    stamp: Option<Stamp>,
    tokenizer: Tokenizer,
    bert: Bert,
    pub dimensions: usize,
    /// Stands for its weights: the vectors of two models cannot be compared.
    pub identity: i64,
}

pub fn dir(pad: &Pad) -> PathBuf {
    pad.config.memory.model_dir.clone().unwrap_or_else(|| pad.config.cache_dir.join("models").join(NAME))
}

impl Model {
    /// From disk only.
    pub fn load(pad: &Pad) -> Result<Self> {
        let dir = dir(pad);
        Self::read(&dir).with_context(|| match pad.config.memory.model_dir {
            Some(_) => format!("no model in {}; `memory.model_dir` must hold {}", dir.display(), FILES.join(", ")),
            None => format!("no model in {}; `scratchpad reindex` downloads it", dir.display()),
        })
    }

    /// Whether the config still names it, and its weights were not overwritten.
    pub fn is_current(&self, pad: &Pad) -> bool {
        let stamp = Stamp::of(&self.dir.join(FILES[2]));
        self.dir == dir(pad) && (stamp.is_none() || stamp == self.stamp)
    }

    fn read(dir: &Path) -> Result<Self> {
        let [config, tokenizer, weights] = FILES;
        let config: Config = serde_json::from_slice(&fs::read(dir.join(config)).context(config)?).context(config)?;
        let (dimensions, max_length) = (config.hidden_size, MOST_TOKENS.min(config.max_position_embeddings));
        let tokenizer = read_tokenizer(&dir.join(tokenizer), max_length).context(tokenizer)?;
        let stamp = Stamp::of(&dir.join(weights));
        let tensors = Tensors::open(&dir.join(weights)).context(weights)?;
        let bert = Bert::load(&tensors, config).context(weights)?;
        let identity = tensors.sample_hash().cast_signed();
        Ok(Self { dir: dir.into(), stamp, tokenizer, bert, dimensions, identity })
    }

    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        let mut batches: Vec<Vec<Vec<u32>>> = Vec::new();
        for text in texts {
            let ids = self.tokenizer.encode_fast(text.as_str(), true).map_err(Error::from_boxed)?.get_ids().to_vec();
            match batches.last_mut() {
                Some(batch) if batch.iter().map(Vec::len).sum::<usize>() + ids.len() <= BATCH_TOKENS => batch.push(ids),
                _ => batches.push(vec![ids]),
            }
        }
        let sums: Vec<_> = batches.par_iter().map(|batch| self.bert.encode(batch)).collect::<Result<_>>()?;
        let mut vectors = sums.concat();
        for vector in &mut vectors {
            let length = dot(vector, vector).sqrt().max(f32::MIN_POSITIVE);
            vector.iter_mut().for_each(|number| *number /= length);
        }
        Ok(vectors)
    }
}

fn read_tokenizer(path: &Path, max_length: usize) -> Result<Tokenizer> {
    type OfBert =
        TokenizerImpl<WordPiece, NormalizerWrapper, PreTokenizerWrapper, PostProcessorWrapper, DecoderWrapper>;
    let json = fs::read(path)?;
    // To find out which kind it is, `Tokenizer` copies the vocabulary several times.
    let mut tokenizer: Tokenizer = match serde_json::from_slice::<OfBert>(&json) {
        Ok(tokenizer) => tokenizer.into(),
        Err(_) => serde_json::from_slice(&json)?,
    };
    let truncation = TruncationParams { max_length, ..TruncationParams::default() };
    tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(Error::from_boxed)?;
    Ok(tokenizer)
}
