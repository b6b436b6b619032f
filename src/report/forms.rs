//! The forms that every result has.

use std::io::{self, Write};

use serde::Serialize;

use super::folder::Folder;
use super::html::{Provenance, WebPage};
use crate::{Error, Result};

/// The result of a command, in each form that a user can ask for.
pub trait Report: Json + Send {
    /// For a terminal.
    fn text(&self) -> String;

    /// Adds whatever files go with `results.json`.
    fn add_files(&self, _folder: &mut Folder) -> Result<()> {
        Ok(())
    }

    /// What `report.html` shows.
    fn web_page(&self) -> WebPage {
        WebPage::of_text(&self.text())
    }

    /// What went wrong, if the result is only a part of what was asked for.
    fn failure(&self) -> Option<Error> {
        None
    }

    /// Writes `results.json`, the page and the other files, and puts them in place.
    fn save(&self, mut folder: Folder, provenance: &Provenance) -> Result<()> {
        self.add_files(&mut folder)?;
        folder.add("report.html", |out| self.web_page().write(provenance, out))?;
        folder.commit(|out| self.write_json(out))
    }
}

/// Serialization that can be called through a `dyn` [`Report`].
pub trait Json {
    /// Writes one JSON document and a line break.
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()>;
}

impl<T: Serialize> Json for T {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, self)?;
        writeln!(out)
    }
}
