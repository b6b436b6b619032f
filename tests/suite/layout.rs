//! Imports point one way, as docs/architecture.md says.
//!
//! A path imports the last module that it names. So a file that reaches its neighbour through a re-export of their
//! `mod.rs` closes a circle, and must name the neighbour instead.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use pathfinding::prelude::strongly_connected_components;

/// From the top down. A module is in the last layer that encloses it. `lib.rs` passes on only `error`.
const LAYERS: &str = "cli commands report study import environment \
    fleet fleet::explanation fleet::policy fleet::measure fleet::exact fleet::simulation fleet::scenario \
    fleet::travel fleet::model \
    pipeline grid mdp experiment stats engine store progress lib error";

/// The code of each module under `path`, without comments, visibilities and unit tests.
fn read(path: &Path, module: &str, found: &mut BTreeMap<String, String>) {
    for entry in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
        let name = match entry.file_stem().unwrap().to_str().unwrap() {
            "mod" | "lib" => module.to_owned(),
            stem => format!("{module}::{stem}"),
        };
        if entry.is_dir() {
            read(&entry, &name, found);
        } else if entry.extension().is_some_and(|ending| ending == "rs") && name != "crate::main" {
            let text = fs::read_to_string(&entry).unwrap();
            let lines = text.lines().take_while(|&line| line != "mod tests {");
            let code: Vec<_> = lines.map(|line| line.split("//").next().unwrap()).collect();
            found.insert(name, code.join("\n").replace("pub(in ", "pub(in_"));
        }
    }
}

/// Every path in `code`, with each list in braces spelt out.
fn paths(code: &str) -> Vec<String> {
    let (mut found, mut stems) = (Vec::new(), vec![String::new()]);
    for piece in code.split_inclusive(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter)) {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
        let path = format!("{}{word}", stems.last().unwrap());
        if piece.ends_with("::{") {
            stems.push(path);
            continue;
        }
        if piece.ends_with('}') && stems.len() > 1 {
            stems.pop();
        }
        if !word.is_empty() && path.contains("::") {
            found.push(path);
        }
    }
    found
}

/// Each module with each other that it imports.
fn imports() -> BTreeSet<(String, String)> {
    let mut modules = BTreeMap::new();
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "crate", &mut modules);
    let step = |module: &str, part: &str| match part {
        "crate" => Some(part.to_owned()),
        "super" => Some(module.rsplit_once("::")?.0.to_owned()),
        "self" => Some(module.to_owned()),
        _ => Some(format!("{module}::{part}")).filter(|inner| modules.contains_key(inner)),
    };
    let import = |module: &String, path: String| {
        let mut reached = module.clone();
        let steps = path.split("::").map_while(|part| step(&reached, part).map(|next| reached = next));
        (steps.count() > 0 && reached != *module).then(|| (module.clone(), reached))
    };
    let of_module =
        |(module, code): (_, &String)| paths(code).into_iter().filter_map(move |path| import(module, path));
    modules.iter().flat_map(of_module).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports = imports();
    assert!(imports.contains(&("crate::cli::dispatch".into(), "crate::commands".into())), "none were found");
    let importers: Vec<&String> = imports.iter().map(|(from, _)| from).collect();
    let imported = |&module: &_| imports.iter().filter(move |(from, _)| from == module).map(|(_, to)| to);
    let mut circles = strongly_connected_components(&importers, imported);
    circles.retain(|modules| modules.len() > 1);
    assert!(circles.is_empty(), "these import each other: {circles:#?}");
}

#[test]
fn no_import_points_up_the_layers() {
    let depth = |module: &str| {
        let path = format!("{}::", module.strip_prefix("crate::").unwrap_or("lib"));
        let layers = LAYERS.split_whitespace().enumerate();
        let layer = layers.filter(|(_, layer)| path.starts_with(&format!("{layer}::"))).last();
        layer.unwrap_or_else(|| panic!("{module} is in no layer")).0
    };
    let upwards: Vec<_> = imports().into_iter().filter(|(from, to)| depth(to) < depth(from)).collect();
    assert!(upwards.is_empty(), "these point up: {upwards:#?}");
}
