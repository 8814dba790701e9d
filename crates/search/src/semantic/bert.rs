//! BERT's encoder, for inference.
//!
//! Inputs of any lengths go through it end to end, as the rows of one matrix, so none is padded and the products are
//! large. A tensor library spent as long on its copies and on erf as on the products.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::matrix::{Matrix, add, dot, gelu, softmax};
use super::tensors::{Tensor, Tensors};

/// What we need of `config.json`.
#[derive(Deserialize)]
pub struct Config {
    pub hidden_size: usize,
    pub max_position_embeddings: usize,
    intermediate_size: usize,
    layer_norm_eps: f32,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    type_vocab_size: usize,
    vocab_size: usize,
}

pub struct Bert {
    config: Config,
    words: Tensor,
    positions: Tensor,
    token_types: Tensor,
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    mix: Linear,
    mix_norm: Norm,
    widen: Linear,
    narrow: Linear,
    narrow_norm: Norm,
}

struct Linear {
    /// A row for each output.
    weights: Tensor,
    bias: Tensor,
}

struct Norm {
    weights: Tensor,
    bias: Tensor,
    epsilon: f32,
}

impl Bert {
    pub fn load(tensors: &Tensors, config: Config) -> Result<Self> {
        let width = config.hidden_size;
        let has_sizes = ![width, config.intermediate_size, config.type_vocab_size].contains(&0);
        ensure!(has_sizes && width.is_multiple_of(config.num_attention_heads), "config.json has impossible sizes");
        let table = |name: &str, rows| tensors.get(&format!("embeddings.{name}_embeddings.weight"), &[rows, width]);
        let layers = (0..config.num_hidden_layers).map(|number| Layer::load(tensors, number, &config));
        Ok(Self {
            words: table("word", config.vocab_size)?,
            positions: table("position", config.max_position_embeddings)?,
            token_types: table("token_type", config.type_vocab_size)?,
            norm: Norm::load(tensors, "embeddings", &config)?,
            layers: layers.collect::<Result<_>>()?,
            config,
        })
    }

    /// From the token ids of each input to the sum of its states.
    pub fn encode(&self, inputs: &[Vec<u32>]) -> Result<Vec<Vec<f32>>> {
        let width = self.config.hidden_size;
        let mut states = Vec::new();
        for ids in inputs {
            ensure!(ids.len() <= self.config.max_position_embeddings, "a text has too many tokens for the model");
            for (&id, position) in ids.iter().zip(self.positions.chunks_exact(width)) {
                let word = self.words.chunks_exact(width).nth(id as usize).context("the model lacks a token")?;
                // Every input is of the first type.
                states.extend((0..width).map(|at| word[at] + position[at] + self.token_types[at]));
            }
        }
        self.norm.apply(&mut states);
        let mut buffers = Buffers::default();
        for layer in &self.layers {
            layer.attend(&mut states, inputs, &self.config, &mut buffers);
            layer.feed_forward(&mut states, &mut buffers.wide);
        }
        let mut states = states.chunks_exact(width);
        let mut sums = vec![vec![0.0; width]; inputs.len()];
        for (sum, ids) in sums.iter_mut().zip(inputs) {
            states.by_ref().take(ids.len()).for_each(|state| add(sum, state));
        }
        Ok(sums)
    }
}

/// Kept from layer to layer: fresh memory costs a page fault for every 4 KiB.
#[derive(Default)]
struct Buffers {
    queries: Vec<f32>,
    keys: Vec<f32>,
    values: Vec<f32>,
    attended: Vec<f32>,
    wide: Vec<f32>,
}

impl Layer {
    fn load(tensors: &Tensors, number: usize, config: &Config) -> Result<Self> {
        let (width, wide) = (config.hidden_size, config.intermediate_size);
        let linear = |name: &str, inputs: usize, outputs: usize| -> Result<Linear> {
            Ok(Linear {
                weights: tensors.get(&format!("encoder.layer.{number}.{name}.weight"), &[outputs, inputs])?,
                bias: tensors.get(&format!("encoder.layer.{number}.{name}.bias"), &[outputs])?,
            })
        };
        let norm = |name: &str| Norm::load(tensors, &format!("encoder.layer.{number}.{name}"), config);
        Ok(Self {
            query: linear("attention.self.query", width, width)?,
            key: linear("attention.self.key", width, width)?,
            value: linear("attention.self.value", width, width)?,
            mix: linear("attention.output.dense", width, width)?,
            mix_norm: norm("attention.output")?,
            widen: linear("intermediate.dense", width, wide)?,
            narrow: linear("output.dense", wide, width)?,
            narrow_norm: norm("output")?,
        })
    }

    /// Each token attends to those of its own input.
    fn attend(&self, states: &mut [f32], inputs: &[Vec<u32>], config: &Config, buffers: &mut Buffers) {
        let (width, head_width) = (config.hidden_size, config.hidden_size / config.num_attention_heads);
        let Buffers { queries, keys, values, attended, .. } = buffers;
        self.query.apply(states, queries);
        self.key.apply(states, keys);
        self.value.apply(states, values);
        attended.clear();
        attended.resize(states.len(), 0.0);
        let mut scores = Vec::new();
        let mut start = 0;
        for length in inputs.iter().map(Vec::len).filter(|&length| length > 0) {
            for head in (start..start + width).step_by(head_width) {
                let [queries, keys, values] =
                    [&*queries, &*keys, &*values].map(|all| Matrix::spaced(&all[head..], length, head_width, width));
                scores.clear();
                scores.resize(length * length, 0.0);
                queries.add_product(keys.transposed(), &mut scores, length);
                scores.chunks_exact_mut(length).for_each(|row| softmax(row, (head_width as f32).sqrt().recip()));
                Matrix::new(&scores, length).add_product(values, &mut attended[head..], width);
            }
            start += length * width;
        }
        self.mix.add_to(attended, states);
        self.mix_norm.apply(states);
    }

    fn feed_forward(&self, states: &mut [f32], wide: &mut Vec<f32>) {
        self.widen.apply(states, wide);
        wide.iter_mut().for_each(|number| *number = gelu(*number));
        self.narrow.add_to(wide, states);
        self.narrow_norm.apply(states);
    }
}

impl Linear {
    fn inputs(&self) -> usize {
        self.weights.len() / self.bias.len()
    }

    fn apply(&self, input: &[f32], output: &mut Vec<f32>) {
        output.clear();
        output.resize(input.len() / self.inputs() * self.bias.len(), 0.0);
        self.add_to(input, output);
    }

    fn add_to(&self, input: &[f32], sum: &mut [f32]) {
        sum.chunks_exact_mut(self.bias.len()).for_each(|row| add(row, &self.bias));
        let weights = Matrix::new(&self.weights, self.inputs()).transposed();
        Matrix::new(input, self.inputs()).add_product(weights, sum, self.bias.len());
    }
}

impl Norm {
    fn load(tensors: &Tensors, name: &str, config: &Config) -> Result<Self> {
        let read = |part: &str| tensors.get(&format!("{name}.LayerNorm.{part}"), &[config.hidden_size]);
        Ok(Self { weights: read("weight")?, bias: read("bias")?, epsilon: config.layer_norm_eps })
    }

    fn apply(&self, states: &mut [f32]) {
        let width = self.bias.len();
        for state in states.chunks_exact_mut(width) {
            let mean = state.iter().sum::<f32>() / width as f32;
            state.iter_mut().for_each(|number| *number -= mean);
            let scale = (dot(state, state) / width as f32 + self.epsilon).sqrt().recip();
            for ((number, weight), bias) in state.iter_mut().zip(&*self.weights).zip(&*self.bias) {
                *number = *number * scale * weight + bias;
            }
        }
    }
}
