//! How UAVs fly where they need not follow the sections.

/// Metres east and north.
pub type Point = [f64; 2];

/// The terms of straight flight.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Airspace {
    /// Metres for each unit of time.
    pub speed: f64,
    /// Fuel for each unit of time.
    pub fuel: f64,
    /// The corners of each polygon that flights go round.
    pub no_fly: Vec<Vec<Point>>,
}

#[inline(always)]
pub(in crate::fleet) fn distance(from: Point, to: Point) -> f64 {
    ((from[0] - to[0]).powi(2) + (from[1] - to[1]).powi(2)).sqrt()
}

/// The search for ways round zones takes time and memory in the square of this.
pub(crate) const MOST_ZONE_CORNERS: usize = 5_000;
