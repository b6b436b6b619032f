//! CSV tables, in which users' text stays text.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::stats::Estimate;

/// One row, as named cells. The first row of a table gives the header.
#[derive(Debug, Default)]
pub(super) struct Row(Vec<(String, String)>);

impl Row {
    pub fn text(mut self, column: &str, text: &str) -> Self {
        self.0.push((column.to_owned(), as_text(text).into_owned()));
        self
    }

    /// A number or truth value; `None` is an empty cell.
    pub fn value<T: ToString>(mut self, column: &str, value: Option<T>) -> Self {
        self.0.push((column.to_owned(), value.map(|value| value.to_string()).unwrap_or_default()));
        self
    }

    pub fn estimate(self, column: &str, estimate: Option<Estimate>) -> Self {
        self.value(column, estimate.map(|estimate| estimate.mean))
            .value(&format!("{column}_low"), estimate.and_then(|estimate| estimate.low))
            .value(&format!("{column}_high"), estimate.and_then(|estimate| estimate.high))
    }
}

pub(super) fn write_rows(out: &mut dyn Write, rows: impl IntoIterator<Item = Row>) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    for (index, Row(cells)) in rows.into_iter().enumerate() {
        if index == 0 {
            writer.write_record(cells.iter().map(|(column, _)| as_text(column).into_owned()))?;
        }
        writer.write_record(cells.iter().map(|(_, cell)| cell))?;
    }
    writer.flush()
}

/// Puts an apostrophe before whatever a spreadsheet would run as a formula.
pub(super) fn as_text(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text.into() }
}
