//! Tables and networks on disk, as safetensors.
//!
//! A file's metadata has one key, `skyrelay`, whose value is JSON: the format `version`, the `kind` of
//! policy, a `header` that the policy defines, and a `checksum`, the CRC-32 of the header and the tensors.
//! Tensors are streamed, so saving or loading a table needs no second copy of it.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use bytemuck::Pod;
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::document::{VERSION, check_version};
use super::output::PendingFile;
use crate::error::require;
use crate::{Error, Result};

const KEY: &str = "skyrelay";
const MOST_HEADER_BYTES: u64 = 100_000_000;
const _: () = assert!(cfg!(target_endian = "little"), "safetensors are little-endian");

/// A number that a tensor can hold.
pub(crate) trait Element: Pod {
    const DTYPE: Dtype;
}

impl Element for f32 {
    const DTYPE: Dtype = Dtype::F32;
}

impl Element for u32 {
    const DTYPE: Dtype = Dtype::U32;
}

impl Element for u64 {
    const DTYPE: Dtype = Dtype::U64;
}

impl Element for f64 {
    const DTYPE: Dtype = Dtype::F64;
}

/// A named array to be saved.
pub(crate) struct Tensor<'a> {
    name: &'a str,
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: &'a [u8],
}

impl<'a> Tensor<'a> {
    pub fn new<T: Element>(name: &'a str, shape: &[usize], values: &'a [T]) -> Self {
        Self { name, dtype: T::DTYPE, shape: shape.to_vec(), bytes: bytemuck::cast_slice(values) }
    }
}

#[derive(Serialize, Deserialize)]
struct Label {
    version: u32,
    kind: String,
    checksum: u32,
    header: Box<RawValue>,
}

/// Writes a policy of this `kind`, and puts the file in place.
pub(crate) fn write_tensors(
    mut file: PendingFile,
    kind: &str,
    header: &impl Serialize,
    tensors: &[Tensor],
) -> Result<()> {
    file.append(|out| {
        let header = to_raw_value(header)?;
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(header.get().as_bytes());
        let (mut index, mut end) = (Vec::new(), 0);
        for Tensor { name, dtype, shape, bytes } in tensors {
            checksum.update(bytes);
            let data_offsets = (end, end + bytes.len());
            index
                .push(((*name).to_owned(), TensorInfo { dtype: *dtype, shape: shape.clone(), data_offsets }));
            end = data_offsets.1;
        }
        let label = Label { version: VERSION, kind: kind.into(), checksum: checksum.finalize(), header };
        let labels = [(KEY.to_owned(), serde_json::to_string(&label)?)].into();
        let mut text =
            serde_json::to_vec(&Metadata::new(Some(labels), index).map_err(std::io::Error::other)?)?;
        text.resize(text.len().next_multiple_of(8), b' ');
        out.write_all(&(text.len() as u64).to_le_bytes())?;
        out.write_all(&text)?;
        tensors.iter().try_for_each(|tensor| out.write_all(tensor.bytes))
    })?;
    file.commit()
}

/// A saved policy that is known to be whole.
pub(crate) struct TensorFile {
    file: File,
    index: Metadata,
    label: Label,
    data_start: u64,
}

impl TensorFile {
    /// Whether the file begins as safetensors do, with a length whose high bytes are 0, which no text does.
    pub fn recognises(path: &Path) -> bool {
        let mut start = [0; 9];
        File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start[4..] == *b"\0\0\0\0{"
    }

    /// Opens the file for `read`, and names it in any error.
    pub fn open_with<T>(path: &Path, read: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        Self::open(path).and_then(|file| read(&file)).map_err(|error| error.within(path.display()))
    }

    fn open(path: &Path) -> Result<Self> {
        let mut file = File::open(path).map_err(damaged)?;
        let size = file.metadata().map_err(damaged)?.len();
        let mut length = [0; 8];
        file.read_exact(&mut length).map_err(damaged)?;
        let length = u64::from_le_bytes(length);
        if length > MOST_HEADER_BYTES.min(size - 8) {
            return Err(damaged("it is cut short"));
        }
        let mut text = vec![0; length as usize];
        file.read_exact(&mut text).map_err(damaged)?;
        let index: Metadata = serde_json::from_slice(&text).map_err(damaged)?;
        let label = index.metadata().as_ref().and_then(|labels| labels.get(KEY));
        let label = label.ok_or_else(|| Error::Input("holds tensors that skyrelay did not save".into()))?;
        let label: Label = serde_json::from_str(label).map_err(damaged)?;
        check_version(label.version)?;
        if size - 8 - length < index.data_len() as u64 {
            return Err(damaged("it is cut short"));
        }
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(label.header.get().as_bytes());
        let mut chunk = vec![0; 1 << 16];
        while let read @ 1.. = file.read(&mut chunk).map_err(damaged)? {
            checksum.update(&chunk[..read]);
        }
        if checksum.finalize() != label.checksum {
            return Err(damaged("its checksum does not match, so it was altered after it was saved"));
        }
        Ok(Self { file, index, label, data_start: 8 + length })
    }

    pub fn kind(&self) -> &str {
        &self.label.kind
    }

    pub fn header<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(self.label.header.get()).map_err(damaged)
    }

    pub fn holds<T: Element>(&self, name: &str) -> bool {
        self.index.info(name).is_some_and(|info| info.dtype == T::DTYPE)
    }

    /// The tensor `name`, which must have this shape.
    pub fn read<T: Element>(&self, name: &str, shape: &[usize]) -> Result<Vec<T>> {
        let info = self.index.info(name).filter(|info| info.dtype == T::DTYPE);
        let info = info.ok_or_else(|| damaged(format_args!("it has no {} tensor `{name}`", T::DTYPE)))?;
        require!(
            info.shape == shape,
            name,
            "has the shape {:?}, but this scenario needs {shape:?}",
            info.shape
        );
        let mut values = vec![T::zeroed(); shape.iter().product()];
        (&self.file).seek(SeekFrom::Start(self.data_start + info.data_offsets.0 as u64)).map_err(damaged)?;
        (&self.file).read_exact(bytemuck::cast_slice_mut(&mut values)).map_err(damaged)?;
        Ok(values)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::at("cannot be loaded", cause)
}
