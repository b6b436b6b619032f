//! `report.html`: a report's data, with the scripts from `web/` that draw it.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

use crate::store::Document;

macro_rules! from_web {
    ($($file:literal),*) => {
        concat!($(include_str!(concat!("../../../web/", $file)), "\n"),*)
    };
}

const STYLE: &str = from_web!("src/page.css");
const LIBRARIES: &str = from_web!("vendor/d3.min.js", "vendor/plot.umd.min.js");
const SCRIPTS: &str = from_web!(
    "src/elements.js",
    "src/charts.js",
    "src/network.js",
    "src/waits.js",
    "src/causes.js",
    "src/replay.js",
    "src/fleet.js",
    "src/pipeline.js",
    "src/learning.js",
    "src/sweep.js",
    "src/main.js"
);

/// A larger scenario is recorded by its name and checksum alone.
const MOST_SCENARIO_BYTES: usize = 4 << 20;

/// What a report's page shows.
#[derive(Debug, Clone, Serialize)]
pub struct WebPage {
    /// Which of the scripts' views draws it.
    view: &'static str,
    title: String,
    finding: String,
    data: Value,
}

/// What made a report.
#[derive(Debug, Clone, Serialize)]
pub struct Provenance {
    version: &'static str,
    command: String,
    file: String,
    checksum: String,
    /// With any `--set` applied.
    scenario: Option<String>,
}

impl Provenance {
    /// `command` is what a user would type to get it again: a command line, or a call in Python.
    pub fn new(command: &str, scenario: &Document) -> Self {
        let text = scenario.text();
        Self {
            version: env!("CARGO_PKG_VERSION"),
            command: command.into(),
            file: scenario.origin().into(),
            checksum: format!("{:08x}", crc32fast::hash(text.as_bytes())),
            scenario: (text.len() <= MOST_SCENARIO_BYTES).then(|| text.into()),
        }
    }
}

impl WebPage {
    pub(super) fn new(view: &'static str, title: &str, finding: String, data: Value) -> Self {
        Self { view, title: title.into(), finding, data }
    }

    /// A report that has nothing to draw. Its first line is the title.
    pub(super) fn of_text(text: &str) -> Self {
        let (title, rest) = text.split_once('\n').unwrap_or((text, ""));
        Self::new("text", title, String::new(), rest.trim().into())
    }

    /// Writes one file that needs no other, and is not allowed to ask for any.
    pub fn write(&self, provenance: &Provenance, out: &mut dyn Write) -> io::Result<()> {
        // In JSON a `<` can only be inside a string, and without one no text can end the element.
        let data = serde_json::to_string(&(self, provenance))?.replace('<', "\\u003c");
        write!(
            out,
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>skyrelay report</title>
<style>{STYLE}</style>
</head>
<body>
<main></main>
<noscript>This report is drawn by scripts. Its figures are also in results.json.</noscript>
<script id="report" type="application/json">{data}</script>
<script>{LIBRARIES}</script>
<script>"use strict";
{SCRIPTS}</script>
</body>
</html>
"#
        )
    }
}
