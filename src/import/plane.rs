//! From places on the Earth to metres on a plane.

use std::fmt;
use std::str::FromStr;

use geographiclib_rs::{DirectGeodesic, Geodesic, InverseGeodesic};
use serde::Serialize;

use crate::store::deserialize_from_str;
use crate::{Error, Result};

/// Metres east and north.
pub(super) type Point = [f64; 2];

/// A place, in degrees of WGS 84.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Place {
    /// North of the equator.
    pub latitude: f64,
    /// East of Greenwich.
    pub longitude: f64,
}

impl Place {
    /// `None` if these cannot be degrees.
    pub fn new(latitude: f64, longitude: f64) -> Option<Self> {
        (latitude.abs() <= 90.0 && longitude.abs() <= 360.0).then_some(Self { latitude, longitude })
    }
}

deserialize_from_str!(Place);

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let place = pair(text).and_then(|[latitude, longitude]| Self::new(latitude, longitude));
        place.ok_or_else(|| Error::Input("expected LAT,LON in degrees, as in 39.098,-77.158".into()))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.5},{:.5}", self.latitude, self.longitude)
    }
}

/// Degrees as people write them: with a decimal point or comma, and a sign or a compass letter.
pub(super) fn degrees(text: &str) -> Option<f64> {
    let text = text.trim().trim_start_matches(['\'', '=']).to_uppercase();
    let number = text.trim_matches(|letter: char| "NSEW°\"".contains(letter) || letter.is_whitespace());
    let is_negative = text.contains(['S', 'W']);
    let number = number.replace(',', ".").replace(['−', '–'], "-");
    let parts = number.split(['°', '\'', '′', '″', '"']).map(str::trim).filter(|part| !part.is_empty());
    let sizes = parts
        .zip([1.0, 60.0, 3600.0])
        .map(|(part, per_degree)| Some(part.parse::<f64>().ok()?.abs() / per_degree));
    let size = sizes.reduce(|sum, part| Some(sum? + part?)).flatten().filter(|size| size.is_finite())?;
    Some(if is_negative || number.starts_with('-') { -size } else { size })
}

/// Two numbers of degrees in one text, as in `39.1, -77.2` or `POINT (-77.2 39.1)`.
pub(super) fn pair(text: &str) -> Option<[f64; 2]> {
    let text = text.rsplit(['(', '[']).next()?.trim_end_matches([')', ']']).trim();
    [";", ", ", ",", " "].into_iter().find_map(|gap| {
        let (first, second) = text.split_once(gap)?;
        Some([degrees(first)?, degrees(second)?])
    })
}

pub(super) fn distance(from: Point, to: Point) -> f64 {
    (from[0] - to[0]).hypot(from[1] - to[1])
}

/// The point this share of the way from one to the other.
pub(super) fn between(from: Point, to: Point, share: f64) -> Point {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}

pub(super) fn to_centimetres(point: Point) -> Point {
    point.map(|metres| (metres * 100.0).round() / 100.0)
}

/// The azimuthal equidistant projection. Within 100 km of its centre, lengths are right to 0.005%.
#[derive(Debug, Clone)]
pub(super) struct Plane {
    centre: Place,
    earth: Geodesic,
}

impl Plane {
    /// About the middle one of `places`, of which there must be some.
    pub fn around(places: &[Place]) -> Self {
        let median = |of: fn(&Place) -> f64| {
            let mut values: Vec<f64> = places.iter().map(of).collect();
            *values.select_nth_unstable_by(places.len() / 2, f64::total_cmp).1
        };
        let centre =
            Place { latitude: median(|place| place.latitude), longitude: median(|place| place.longitude) };
        Self { centre, earth: Geodesic::wgs84() }
    }

    pub fn point(&self, place: Place) -> Point {
        let (metres, azimuth, _, _): (f64, f64, f64, f64) =
            self.earth.inverse(self.centre.latitude, self.centre.longitude, place.latitude, place.longitude);
        let (east, north) = azimuth.to_radians().sin_cos();
        [metres * east, metres * north]
    }

    pub fn place(&self, [east, north]: Point) -> Place {
        let azimuth = east.atan2(north).to_degrees();
        let (latitude, longitude) =
            self.earth.direct(self.centre.latitude, self.centre.longitude, azimuth, east.hypot(north));
        Place { latitude, longitude }
    }
}
