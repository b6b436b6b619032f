//! The file of `-o`.

use std::path::Path;

use crate::Result;
use crate::error::require;
use crate::store::{Document, PendingFile};

/// Opens the file of `-o` before the work, and never over the scenario itself.
pub(super) fn open_output(path: &Path, document: &Document) -> Result<PendingFile> {
    open_beside(path, &[Path::new(document.origin())])
}

pub(super) fn open_beside(path: &Path, inputs: &[&Path]) -> Result<PendingFile> {
    let is_input = path
        .canonicalize()
        .is_ok_and(|path| inputs.iter().any(|input| input.canonicalize().is_ok_and(|own| own == path)));
    require!(!is_input, "-o", "{} is the input itself", path.display());
    PendingFile::create(path)
}
