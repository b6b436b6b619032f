//! Users' files: reading JSON with exact error places, tensors, and writes that are all or nothing.

mod document;
mod keywords;
mod number;
mod output;
mod overrides;
mod readable;
mod spelling;
mod suggest;
mod tensors;
mod text;

pub use document::Document;
pub(crate) use document::VERSION;
pub use keywords::Keywords;
pub(crate) use number::{grouped, optional_whole, significant, whole};
pub use output::PendingFile;
pub use overrides::Override;
pub(crate) use readable::write_readable;
pub(crate) use spelling::deserialize_from_str;
pub(crate) use suggest::unknown;
pub(crate) use tensors::{Element, Tensor, TensorFile, write_tensors};
pub(crate) use text::read_text;
