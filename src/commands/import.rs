//! The `import` command.

use std::path::Path;

use super::output::open_beside;
use crate::Result;
use crate::import::{ImportOptions, Imported};
use crate::store::Override;

/// Makes a scenario of a street map, with these changes, and saves it if there is an `output`.
pub fn import(
    map: &Path,
    options: &ImportOptions,
    changes: &[Override],
    output: Option<&Path>,
) -> Result<Imported> {
    let inputs = [map, options.trips.as_deref().unwrap_or(map), options.no_fly.as_deref().unwrap_or(map)];
    let file = output.map(|path| open_beside(path, &inputs)).transpose()?;
    let imported = crate::import::import(map, options, changes)?;
    file.map(|file| file.finish(|out| out.write_all(imported.document.text().as_bytes()))).transpose()?;
    Ok(imported)
}
