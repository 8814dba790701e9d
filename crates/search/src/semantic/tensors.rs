//! The numbers in a safetensors file. It is mapped: reading it took most of the time of a search.

use std::fs::File;
use std::ops::{Deref, Range};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use half::{bf16, f16};
use memmap2::Mmap;
use safetensors::tensor::{Metadata, TensorInfo};
use safetensors::{Dtype, SafeTensors};
use xxhash_rust::xxh3::Xxh3;

pub struct Tensors {
    file: Arc<Mmap>,
    metadata: Metadata,
    /// Where the header ends.
    start: usize,
}

pub enum Tensor {
    Mapped(Arc<Mmap>, Range<usize>),
    /// The file has its numbers in another form than the processor.
    Converted(Vec<f32>),
}

impl Tensors {
    #[allow(unsafe_code, reason = "no file can be mapped without it")]
    pub fn open(path: &Path) -> Result<Self> {
        // SAFETY: the file must not change while it is read. Our download replaces it by a rename, and a model whose
        // file someone has overwritten is loaded anew before the next search.
        let file = unsafe { Mmap::map(&File::open(path)?)? };
        let (header, metadata) = SafeTensors::read_metadata(&file)?;
        Ok(Self { file: Arc::new(file), metadata, start: size_of::<u64>() + header })
    }

    pub fn get(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let info = self.metadata.info(name).with_context(|| format!("it lacks {name}"))?;
        ensure!(info.shape == shape, "{name} has the shape {:?}, not {shape:?}", info.shape);
        let bytes = &self.file[self.range(info)];
        let is_native = cfg!(target_endian = "little") && bytemuck::try_cast_slice::<u8, f32>(bytes).is_ok();
        Ok(match info.dtype {
            Dtype::F32 if is_native => Tensor::Mapped(Arc::clone(&self.file), self.range(info)),
            Dtype::F32 => converted(bytes, f32::from_le_bytes),
            Dtype::F16 => converted(bytes, |number| f16::from_le_bytes(number).into()),
            Dtype::BF16 => converted(bytes, |number| bf16::from_le_bytes(number).into()),
            other => bail!("{name} holds numbers of the type {other}, not F32, F16 or BF16"),
        })
    }

    /// A hash of the first numbers of every tensor. Training changes them, so it tells two models apart.
    pub fn sample_hash(&self) -> u64 {
        let mut ranges: Vec<_> = self.metadata.tensors().into_values().map(|info| self.range(info)).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        let mut hash = Xxh3::new();
        for range in ranges {
            hash.update(&self.file[range.start..range.end.min(range.start + 4096)]);
        }
        hash.digest()
    }

    fn range(&self, info: &TensorInfo) -> Range<usize> {
        self.start + info.data_offsets.0..self.start + info.data_offsets.1
    }
}

fn converted<const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> f32) -> Tensor {
    Tensor::Converted(bytes.as_chunks().0.iter().copied().map(number).collect())
}

impl Deref for Tensor {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        match self {
            Self::Mapped(file, range) => bytemuck::cast_slice(&file[range.clone()]),
            Self::Converted(numbers) => numbers,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_a_number_reads_the_same() {
        let header = r#"{"a":{"dtype":"F32","shape":[1],"data_offsets":[0,4]},
            "b":{"dtype":"F16","shape":[1],"data_offsets":[4,6]},"c":{"dtype":"BF16","shape":[1],"data_offsets":[6,8]}}"#;
        // Only the first header leaves the numbers aligned.
        for length in [256, 257] {
            let header = format!("{header:length$}");
            let numbers = [0, 0, 0xc0, 0x3f, 0, 0x3e, 0xc0, 0x3f];
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, [&(length as u64).to_le_bytes(), header.as_bytes(), &numbers].concat()).unwrap();
            let tensors = Tensors::open(file.path()).unwrap();
            assert_eq!(["a", "b", "c"].map(|name| tensors.get(name, &[1]).unwrap()[0]), [1.5; 3]);
            assert!(tensors.get("a", &[2]).is_err() && tensors.get("d", &[1]).is_err());
        }
    }
}
