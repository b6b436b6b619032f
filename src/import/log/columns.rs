//! Finds a log's header, and in it the columns that matter.

use csv::{Reader, ReaderBuilder, StringRecord, Trim};

use crate::import::options::{CoordinateOrder, LogOptions};
use crate::import::plane::{degrees, pair};
use crate::store::unknown;
use crate::{Error, Result};

const MOST_ROWS_ABOVE: usize = 100;

// Names are compared in lower case, with all but letters and digits taken out, and then these words too.
const FILLERS: [&str; 17] = [
    "degrees",
    "deg",
    "wgs84",
    "gps",
    "centroid",
    "station",
    "location",
    "position",
    "point",
    "coordinates",
    "coordinate",
    "coords",
    "coord",
    "trip",
    "tpep",
    "lpep",
    "local",
];
const STARTS: &str =
    "o orig origin pickup pu start starting started from source src departure dep depart begin 1";
const ENDS: &str = "d dest destination dropoff drop do end ending to arrival arr target dst 2";
const LATITUDES: &str = "latitude lat";
const LONGITUDES: &str = "longitude long lng lon";
const TIMES: &str = "datetime dateandtime timestamp timeofday time at ts";
/// What the time is the time of, the best first. A booking may be made long before its trip.
const MOMENTS: [&str; 4] =
    ["request requested call called", STARTS, "", "booking booked order ordered created event log"];
/// A name with any of these is not the time at which an escort was wanted.
const OTHER_TIMES: &str =
    "end drop arriv finish complet dur travel triptime wait elapsed total book order creat updat zone birth";

/// Where one end of a trip is written.
#[derive(Debug, Clone, Copy)]
pub(super) struct End {
    /// In the file's order. If they are the same, that cell holds both numbers.
    columns: [usize; 2],
    /// As the header or an option has it.
    pub order: Option<CoordinateOrder>,
}

#[derive(Debug, Clone)]
pub(super) struct Columns {
    pub ends: [End; 2],
    pub date: Option<usize>,
    pub time: Option<usize>,
    pub header: StringRecord,
}

impl Columns {
    /// The names of the start's columns, the end's and the time's.
    pub fn names(&self) -> [Vec<String>; 3] {
        let named = |mut columns: Vec<usize>| {
            columns.dedup();
            columns.into_iter().map(|column| self.header[column].to_owned()).collect()
        };
        [
            self.ends[0].columns.into(),
            self.ends[1].columns.into(),
            self.date.into_iter().chain(self.time).collect(),
        ]
        .map(named)
    }
}

impl End {
    pub fn cells<'a>(&self, row: &'a StringRecord) -> [&'a str; 2] {
        self.columns.map(|column| row.get(column).unwrap_or_default())
    }

    /// The two numbers, in the file's order. Loggers write 0, 0 for a place that they do not know.
    pub fn read(&self, row: &StringRecord) -> Option<[f64; 2]> {
        let [first, second] = self.cells(row);
        let numbers = if self.columns[0] == self.columns[1] {
            pair(first)?
        } else {
            [degrees(first)?, degrees(second)?]
        };
        Some(numbers).filter(|&numbers| numbers != [0.0, 0.0])
    }

    fn labelled(latitude: usize, longitude: usize) -> Self {
        let order = if latitude < longitude { CoordinateOrder::LatLon } else { CoordinateOrder::LonLat };
        Self { order: Some(order), ..Self::unlabelled(latitude, longitude) }
    }

    fn unlabelled(one: usize, other: usize) -> Self {
        Self { columns: [one.min(other), one.max(other)], order: None }
    }
}

/// The columns, and a reader at the row below the header.
pub(super) fn find<'a>(text: &'a str, options: &LogOptions) -> Result<(Columns, Reader<&'a [u8]>)> {
    let mut widest = StringRecord::new();
    for delimiter in *b",;\t|" {
        let mut builder = ReaderBuilder::new();
        let mut reader = builder
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(Trim::All)
            .from_reader(text.as_bytes());
        for _ in 0..MOST_ROWS_ABOVE {
            let Some(Ok(row)) = reader.records().next() else { break };
            if let Some(columns) = Header::new(&row, options).columns()? {
                return Ok((columns, reader));
            }
            let filled =
                |row: &StringRecord| row.iter().filter(|cell| cell.starts_with(char::is_alphabetic)).count();
            if filled(&row) > filled(&widest) {
                widest = row;
            }
        }
    }
    let header = Header::new(&widest, options);
    for (option, names) in
        [("--start-columns", &options.start_columns), ("--end-columns", &options.end_columns)]
    {
        names.as_ref().map(|names| header.named(option, names)).transpose()?;
    }
    let names: Vec<String> = widest.iter().take(20).map(|name| name.chars().take(40).collect()).collect();
    Err(Error::Input(format!(
        "no row names the coordinates of a trip's start and end, as `start_lat, start_lon, end_lat, end_lon` would; \
         name them with --start-columns and --end-columns. The likeliest header is: {}",
        names.join(", ").escape_debug()
    )))
}

struct Header<'a> {
    row: &'a StringRecord,
    names: Vec<String>,
    options: &'a LogOptions,
}

fn squashed(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

impl<'a> Header<'a> {
    fn new(row: &'a StringRecord, options: &'a LogOptions) -> Self {
        let plain = |name| FILLERS.iter().fold(squashed(name), |name, filler| name.replace(filler, ""));
        Self { row, names: row.iter().map(plain).collect(), options }
    }

    /// `None` if this row is no header.
    fn columns(&self) -> Result<Option<Columns>> {
        let start = self.end("--start-columns", self.options.start_columns.as_deref(), STARTS)?;
        let end = self.end("--end-columns", self.options.end_columns.as_deref(), ENDS)?;
        let Some((start, end)) = start.zip(end) else { return Ok(None) };
        let ends = [start, end].map(|end| End { order: self.options.coordinates.or(end.order), ..end });
        let (date, time) = self.times()?;
        Ok(Some(Columns { ends, date, time, header: self.row.clone() }))
    }

    fn end(&self, option: &str, given: Option<&str>, sides: &str) -> Result<Option<End>> {
        if let Some(names) = given {
            return Ok(self.named(option, names).ok().map(|columns| match columns {
                (Some(latitude), longitude) => End::labelled(latitude, longitude),
                (None, both) => End::unlabelled(both, both),
            }));
        }
        let find = |words| self.only(option, sides, words);
        if let Some((latitude, longitude)) = find(LATITUDES)?.zip(find(LONGITUDES)?) {
            return Ok(Some(End::labelled(latitude, longitude)));
        }
        if let Some((x, y)) = find("x")?.zip(find("y")?) {
            return Ok(Some(End::unlabelled(x, y)));
        }
        Ok(find("latlon latlng latlong lonlat geom geometry wkt")?
            .or(find("")?)
            .map(|both| End::unlabelled(both, both)))
    }

    /// The columns of the date and of the time. Either may hold both.
    fn times(&self) -> Result<(Option<usize>, Option<usize>)> {
        const OPTION: &str = "--time-columns";
        if let Some(names) = &self.options.time_columns {
            return self.named(OPTION, names).map(|(date, time)| (date, Some(time)));
        }
        let is_other =
            |column: &usize| OTHER_TIMES.split(' ').any(|word| squashed(&self.row[*column]).contains(word));
        let loosely = |word: &str, but: Option<usize>| {
            let found = (0..self.names.len())
                .filter(|&column| self.names[column].contains(word) && Some(column) != but);
            let found: Vec<usize> = found.filter(|column| !is_other(column)).collect();
            if let [only] = found[..] { Some(only) } else { None }
        };
        for moment in MOMENTS {
            let time =
                self.only(OPTION, moment, TIMES)?.filter(|column| !moment.is_empty() || !is_other(column));
            let date = self.only(OPTION, moment, "date day")?;
            if time.or(date).is_some() {
                let time = time.or_else(|| loosely("time", date)).or(self.only(OPTION, "", "hour")?);
                return Ok((date.or_else(|| loosely("date", time)), time));
            }
        }
        let bare =
            self.names.iter().position(|name| ["requested", "started", "when"].contains(&name.as_str()));
        let time = loosely("time", None).or(bare);
        Ok((loosely("date", time), time))
    }

    /// The one column whose name is one of `sides` and one of `words`, in either order.
    fn only(&self, option: &str, sides: &str, words: &str) -> Result<Option<usize>> {
        let fits = |name: &str| {
            let rests = words.split(' ').flat_map(|word| [name.strip_prefix(word), name.strip_suffix(word)]);
            rests.flatten().any(|rest| sides.split(' ').any(|side| side == rest))
        };
        let mut found = (0..self.names.len()).filter(|&column| fits(&self.names[column]));
        match (found.next(), found.next()) {
            // A row of data can look like that too, but it has numbers.
            (Some(one), Some(other)) if self.row.iter().all(|cell| degrees(cell).is_none()) => {
                Err(Error::Input(format!(
                    "both `{}` and `{}` could be meant; choose with {option}",
                    &self.row[one], &self.row[other]
                )))
            }
            (first, _) => Ok(first),
        }
    }

    /// The columns of one name, or of two with a comma between.
    fn named(&self, option: &str, names: &str) -> Result<(Option<usize>, usize)> {
        let column = |name: &str| {
            let found = self.row.iter().position(|cell| squashed(cell) == squashed(name));
            found.ok_or_else(|| Error::at(option, unknown("column", name, self.row)))
        };
        match (column(names), names.split_once(',')) {
            (Err(_), Some((first, second))) => Ok((Some(column(first)?), column(second)?)),
            (one, _) => Ok((None, one?)),
        }
    }
}
