//! One date and time, in any of the usual spellings.

use jiff::civil::{Date, DateTime, Time, date};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use crate::import::options::DateOrder;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// What a cell says. It has a date, a time or both.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Stamp {
    /// If the day comes first, and if the month does. Most spellings make these the same.
    dates: [Option<Date>; 2],
    pub time: Option<Time>,
    pub offset: Option<Offset>,
}

/// A run of digits, with the text between it and the run before.
#[derive(Debug, Clone, Copy)]
struct Number<'a> {
    before: &'a str,
    digits: &'a str,
}

impl Number<'_> {
    fn value<T: std::str::FromStr>(&self) -> Option<T> {
        self.digits.parse().ok()
    }
}

impl Stamp {
    pub fn read(text: &str) -> Option<Self> {
        let text = text.trim().trim_start_matches('\'').to_lowercase();
        let number = text.replace(',', ".").parse::<f64>().ok();
        match number {
            Some(_)
                if matches!(text.len(), 8 | 12 | 14) && text.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                Self::of_words(&text)
            }
            Some(number) => Self::of_number(number),
            None => Self::of_words(&text),
        }
    }

    pub fn date(&self, order: DateOrder) -> Option<Date> {
        self.dates[order as usize]
    }

    pub fn has_date(&self) -> bool {
        self.dates != [None; 2]
    }

    /// What this cell of the time and the cell of the `day` say together. Spreadsheets give a lone time a day in 1899.
    pub fn on(self, day: Option<Self>) -> Self {
        let has_own = self.dates.iter().flatten().any(|date| date.year() > 1970);
        match day {
            _ if has_own => self,
            Some(day) if day.has_time() => day,
            _ => Self { dates: day.unwrap_or_default().dates, ..self },
        }
    }

    /// Whether it gives more than a midnight, which may be just a way to write a date.
    pub fn has_time(&self) -> bool {
        self.time.is_some_and(|time| time != Time::default())
    }

    fn of(moment: DateTime, offset: Option<Offset>) -> Self {
        Self { dates: [Some(moment.date()); 2], time: Some(moment.time()), offset }
    }

    /// A spreadsheet's days, or Unix time in seconds or a finer unit.
    fn of_number(number: f64) -> Option<Self> {
        if (0.0..1.0).contains(&number) || (20_000.0..80_000.0).contains(&number) {
            let since = SignedDuration::from_secs((number * 86_400.0).round() as i64);
            let stamp = Self::of(date(1899, 12, 30).at(0, 0, 0, 0).checked_add(since).ok()?, None);
            let time = stamp.time.filter(|_| number < 1.0 || number.fract() > 0.0);
            return Some(Self { dates: if number < 1.0 { [None; 2] } else { stamp.dates }, time, ..stamp });
        }
        let seconds = [1.0, 1e3, 1e6, 1e9]
            .map(|unit| number / unit)
            .into_iter()
            .find(|seconds| (3e8..1e10).contains(seconds))?;
        Some(Self::of(
            Offset::UTC.to_datetime(Timestamp::from_second(seconds as i64).ok()?),
            Some(Offset::UTC),
        ))
    }

    fn of_words(text: &str) -> Option<Self> {
        let words = || {
            text.split(|letter: char| !letter.is_alphabetic() && letter != '.')
                .map(|word| word.replace('.', ""))
        };
        let has = |wanted: &[&str]| words().any(|word| wanted.contains(&word.as_str()));
        let month = words()
            .find_map(|word| MONTHS.iter().position(|month| word.len() >= 3 && month.starts_with(&word)));
        let ending = text.rsplit(|letter: char| letter.is_ascii_digit()).next()?.replace(['.', ' '], "");
        let is_half = |letter: &str| has(&[&format!("{letter}m")]) || ending.trim_end_matches('m') == letter;
        let half_day = (is_half("a") || is_half("p")).then(|| 12 * i8::from(is_half("p")));
        let mut numbers = numbers(text);
        let date_length = 3 - usize::from(month.is_some());
        let first =
            numbers.iter().position(|number| number.before == ":").map(|minute| minute.saturating_sub(1));
        let first = first.unwrap_or(if numbers.len() >= date_length { date_length } else { 0 });
        // Without a colon, the 5 of `2027-01-02T21-05` is a minute; with one, the 05 of `21:00-05:00` is a zone.
        let first = first.min(numbers.iter().position(|number| number.before == "t").unwrap_or(first));
        let mut later = numbers.split_off(first).into_iter().peekable();

        let hour = later.next();
        let mut sixtieths = || later.next_if(|number| [":", ".", "h", ""].contains(&number.before));
        let (minute, second) = (sixtieths(), sixtieths());
        later.next_if(|fraction| [".", ","].contains(&fraction.before));
        let offset = match later.next_if(|number| number.before.ends_with(['+', '-'])) {
            Some(hours) => Some(offset(hours, later.next_if(|number| [":", ""].contains(&number.before)))?),
            None => has(&["z", "utc", "gmt"]).then_some(Offset::UTC),
        };
        numbers.extend(later);

        let part = |number: Option<Number>| number.map_or(Some(0), |number| number.value::<i8>());
        let time = match hour {
            Some(_) if minute.is_none() && half_day.is_none() => return None,
            Some(hour) => {
                let hour: i8 = hour.value()?;
                let hour = half_day.filter(|_| hour <= 12).map_or(hour, |half| hour % 12 + half);
                Some(Time::new(hour, part(minute)?, part(second)?, 0).ok()?)
            }
            None => None,
        };
        let dates = if numbers.is_empty() && month.is_none() { [None; 2] } else { dates(&numbers, month)? };
        Some(Self { dates, time, offset }).filter(|stamp| stamp.has_date() || time.is_some())
    }
}

/// The runs of digits. One such as `20270102`, and the time that follows it, is cut into its parts.
fn numbers(text: &str) -> Vec<Number<'_>> {
    let (mut numbers, mut rest, mut is_packed) = (Vec::new(), text, false);
    while let Some(start) = rest.find(|letter: char| letter.is_ascii_digit()) {
        let run = rest[start..].bytes().take_while(u8::is_ascii_digit).count();
        let is_year = numbers.is_empty() && run >= 8;
        let length = if is_year {
            4
        } else if is_packed && !rest.starts_with(['.', ',']) {
            run.min(2)
        } else {
            run
        };
        is_packed |= is_year;
        numbers.push(Number { before: &rest[..start], digits: &rest[start..start + length] });
        rest = &rest[start + length..];
    }
    numbers
}

fn offset(hours: Number, minutes: Option<Number>) -> Option<Offset> {
    let value: i32 = hours.value::<i16>()?.into();
    let minutes = minutes.map_or(Some(0), |minutes| minutes.value::<i8>())?;
    let minutes =
        if hours.digits.len() > 2 { value / 100 * 60 + value % 100 } else { 60 * value + i32::from(minutes) };
    Offset::from_seconds(if hours.before.ends_with('-') { -60 } else { 60 } * minutes).ok()
}

fn dates(numbers: &[Number], month: Option<usize>) -> Option<[Option<Date>; 2]> {
    let on = |year: &Number, month: Option<i8>, day: &Number| {
        let century = match year.digits.len() {
            2 => 2000,
            4 => 0,
            _ => return None,
        };
        Date::new(year.value::<i16>()? + century, month?, day.value()?).ok()
    };
    let named = month.map(|month| month as i8 + 1);
    let dates = match (numbers, named) {
        ([year, day], Some(_)) if year.digits.len() == 4 => [on(year, named, day); 2],
        ([day, year], Some(_)) => [on(year, named, day); 2],
        ([year, month, day], None) if year.digits.len() == 4 => [on(year, month.value(), day); 2],
        ([one, other, year], None) => [on(year, other.value(), one), on(year, one.value(), other)],
        _ => return None,
    };
    Some(dates).filter(|&dates| dates != [None; 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_gives_the_same_moment() {
        for text in [
            "2027-03-21 21:05:00",
            "2027-03-21T21:05:00.250",
            "2027-03-21T21:05Z",
            "2027-03-21 21:05:00-05:00",
            "2027-03-21T21:05:00+0530",
            "2027/3/21 21:05",
            "21/03/2027 21:05",
            "3/21/27 9:05 PM",
            "21.03.2027, 21.05",
            "21-Mar-2027 21h05",
            "21st March 2027 at 9:05p.m.",
            "Sun, Mar 21, 2027 09:05:00 pm",
            "Sun Mar 21 21:05:00 +0000 2027",
            "21:05 21-03-2027",
            "2027-03-21 9:05p",
            "2027-03-21 9:05 p. m.",
            "20270321T210500Z",
            "20270321210500",
            "46467,878472",
            "1805663100",
            "1805663100000",
        ] {
            let stamp = Stamp::read(text).expect(text);
            let day = stamp.date(DateOrder::DayFirst).or(stamp.date(DateOrder::MonthFirst));
            assert_eq!(
                day.zip(stamp.time),
                Some((date(2027, 3, 21), jiff::civil::time(21, 5, 0, 0))),
                "{text}"
            );
        }
    }

    #[test]
    fn what_is_no_moment_is_not_guessed_at() {
        for text in
            ["", "n/a", "12", "2027-02-30 10:00", "2027-03-21 25:00", "21 Dez 2027", "13/13/2027", ":", ":5"]
        {
            assert_eq!(Stamp::read(text), None, "{text}");
        }
    }
}
