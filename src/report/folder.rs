//! The folder of `--out`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::Result;
use crate::store::PendingFile;

/// Files that are all written in full before any takes the place of an earlier one.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    results: PendingFile,
    others: Vec<PendingFile>,
}

impl Folder {
    /// Makes the folder if need be, and fails at once if it cannot be written.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        Ok(Self { results: PendingFile::create(path.join("results.json"))?, path, others: Vec::new() })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Opens a file to be filled bit by bit, and then handed to [`keep`](Self::keep).
    pub(crate) fn create(&self, name: &str) -> Result<PendingFile> {
        PendingFile::create(self.path.join(name))
    }

    pub(crate) fn keep(&mut self, file: PendingFile) {
        self.others.push(file);
    }

    pub(crate) fn add(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let mut file = self.create(name)?;
        file.append(write)?;
        self.keep(file);
        Ok(())
    }

    /// Writes `results.json`, and puts every file in place, that one last.
    pub(super) fn commit(mut self, results: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.results.append(results)?;
        self.others.into_iter().chain([self.results]).try_for_each(PendingFile::commit)
    }
}
