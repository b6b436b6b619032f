//! Tables, numbers and histograms for a terminal.

use comfy_table::{CellAlignment, Table, presets};

use crate::engine::TimeUnit;
use crate::mdp::Bounds;
use crate::stats::{Estimate, TimeHistogram};
use crate::store::grouped;

const WIDTH: usize = 100;
const NOTHING: &str = "-";

/// Paragraphs and tables, with a blank line between them.
#[derive(Debug, Default)]
pub(super) struct Page(Vec<String>);

impl Page {
    pub fn lines(&mut self, lines: impl IntoIterator<Item = String>) {
        let wrap = |line: String| {
            textwrap::fill(&printable(&line), textwrap::Options::new(WIDTH).subsequent_indent("  "))
        };
        let lines: Vec<String> = lines.into_iter().map(wrap).collect();
        if !lines.is_empty() {
            self.0.push(lines.join("\n"));
        }
    }

    /// Lines to be copied, which are never wrapped.
    pub fn verbatim(&mut self, lines: impl IntoIterator<Item = String>) {
        self.0.push(lines.into_iter().map(|line| printable(&line)).collect::<Vec<_>>().join("\n"));
    }

    /// The columns whose numbers are in `left` hold words; the rest hold figures, and are set right.
    pub fn table(&mut self, header: &[&str], left: &[usize], rows: impl IntoIterator<Item = Vec<String>>) {
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_header(header.iter().map(|cell| printable(cell)));
        table.add_rows(rows.into_iter().map(|row| row.into_iter().map(|cell| printable(&cell))));
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((if index == 0 { 0 } else { 2 }, 0));
            column.set_cell_alignment(if left.contains(&index) {
                CellAlignment::Left
            } else {
                CellAlignment::Right
            });
        }
        let width =
            table.column_max_content_widths().iter().map(|&width| usize::from(width) + 2).sum::<usize>() - 2;
        let mut lines: Vec<String> = table.lines().map(|line| line.trim_end().to_owned()).collect();
        lines.insert(1, "─".repeat(width));
        self.0.push(lines.join("\n"));
    }

    /// Cells of equal width, set right, with no header.
    pub fn grid(&mut self, rows: &[Vec<String>]) {
        let width = rows.iter().flatten().map(|cell| cell.chars().count()).max().unwrap_or(0);
        let line = |row: &Vec<String>| {
            let cells: Vec<String> = row.iter().map(|cell| format!("{cell:>width$}")).collect();
            cells.join("  ").trim_end().to_owned()
        };
        self.0.push(rows.iter().map(line).collect::<Vec<_>>().join("\n"));
    }

    /// The share of times in each of about twelve round bins, with those of exactly 0 apart.
    pub fn histogram(&mut self, title: &str, histogram: &TimeHistogram, unit: TimeUnit) {
        const BAR: f64 = 50.0;
        let Some([far]) = histogram.quantiles([0.99]) else { return };
        let (hdr, step) = (histogram.to_hdr(), round_step(unit.amount(far).max(1e-6) / 12.0));
        let up_to = |amount: f64| hdr.count_between(0, unit.time(amount).ticks() as u64);
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let bins = (unit.amount(far) / step).ceil() as u32;
        let mut counts = vec![("0".to_owned(), up_to(0.0))];
        for (low, high) in (0..bins).map(|bin| (f64::from(bin) * step, f64::from(bin + 1) * step)) {
            counts.push((format!("{low:.decimals$} to {high:.decimals$}"), up_to(high) - up_to(low)));
        }
        let last = f64::from(bins) * step;
        counts.push((format!("over {last:.decimals$}"), hdr.len() - up_to(last)));
        let most = counts.iter().map(|&(_, count)| count).max().unwrap_or(1) as f64;
        let rows = counts.into_iter().map(|(range, count)| {
            let bar = "█".repeat((BAR * count as f64 / most).round() as usize);
            vec![range, percent(Some(count as f64 / hdr.len() as f64), 1), bar]
        });
        self.table(&[title, "Share", ""], &[0, 2], rows);
    }

    pub fn finish(self) -> String {
        self.0.join("\n\n") + "\n"
    }
}

/// Users' names must not move the cursor or change colours.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// Quoted, if need be, so that a shell takes it as one word and runs nothing in it.
pub(crate) fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word.chars().all(|letter| letter.is_alphanumeric() || "-_./:=,+@%".contains(letter));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// The least of 1, 2, 5, 10, 20 and so on that is not below `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// How many decimals show `value` to so many significant digits.
pub(super) fn decimals(value: f64, digits: i32) -> usize {
    if value == 0.0 { 0 } else { (digits - 1 - value.abs().log10().floor() as i32).clamp(0, 15) as usize }
}

pub(super) fn figure(value: Option<f64>, digits: i32) -> String {
    value.map_or(NOTHING.into(), |value| format!("{value:.*}", decimals(value, digits)))
}

/// A length of time or other setting, as given, with commas if it is whole.
pub(super) fn setting(value: f64) -> String {
    if value.fract() == 0.0 { grouped(value as u64) } else { value.to_string() }
}

pub(super) fn percent(share: Option<f64>, decimals: usize) -> String {
    share.map_or(NOTHING.into(), |share| format!("{:.decimals$}%", 100.0 * share))
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// A column of estimates, all to the decimals that show the widest margin to two digits.
pub(super) fn estimates(column: impl IntoIterator<Item = Option<Estimate>>, signed: bool) -> Vec<String> {
    let column: Vec<_> = column.into_iter().collect();
    let widest = column.iter().flatten().filter_map(Estimate::margin).fold(0.0, f64::max);
    let largest = column.iter().flatten().map(|estimate| estimate.mean.abs()).fold(0.0, f64::max);
    let places = if widest > 0.0 {
        decimals(widest, 2).min(decimals(largest, 7).max(2))
    } else {
        decimals(largest, 4)
    };
    let cell = |estimate: &Estimate| {
        let mean = if signed {
            format!("{:+.places$}", estimate.mean)
        } else {
            format!("{:.places$}", estimate.mean)
        };
        estimate.margin().map_or(mean.clone(), |margin| format!("{mean} ± {margin:.places$}"))
    };
    column.iter().map(|estimate| estimate.as_ref().map_or(NOTHING.into(), cell)).collect()
}

/// Bounds rounded outwards, to a digit or two beyond where they part.
pub(super) fn bounds(bounds: Bounds) -> String {
    let places = decimals(bounds.width().max(bounds.size() * 1e-11), 2);
    let scale = 10_f64.powi(places as i32);
    format!(
        "{:.places$} to {:.places$}",
        (bounds.low * scale).floor() / scale + 0.0,
        (bounds.high * scale).ceil() / scale + 0.0
    )
}

/// What a paired difference shows.
pub(super) fn direction(difference: Option<Estimate>) -> &'static str {
    match difference.filter(Estimate::is_significant) {
        Some(difference) if difference.mean > 0.0 => "more",
        Some(_) => "less",
        None => "unclear",
    }
}

/// A gap as a percentage, with the margin of the estimate that it comes from, as a share of `base`.
pub(super) fn gap(share: Option<f64>, estimate: Estimate, base: Option<f64>) -> String {
    match (share, estimate.margin(), base) {
        (Some(_), Some(margin), Some(base)) => {
            format!("{} ± {}", percent(share, 2), percent(Some(margin / base.abs()), 2))
        }
        _ => percent(share, 2),
    }
}
