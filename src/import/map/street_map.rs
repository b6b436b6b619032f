//! What the reader of every format fills.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::import::plane::Place;
use crate::{Error, Result};

/// The walkable lines of a map.
#[derive(Debug, Default)]
pub(in crate::import) struct StreetMap {
    pub places: Vec<Place>,
    /// Indices of places, and the length in metres if the map states one.
    pub segments: Vec<(usize, usize, Option<f64>)>,
    /// How many streets are closed to walkers.
    pub closed: usize,
}

impl StreetMap {
    /// The index of the place with this key, which is added if it is new.
    pub(super) fn index<Key: Hash + Eq>(
        &mut self,
        known: &mut FxHashMap<Key, usize>,
        key: Key,
        place: Place,
    ) -> usize {
        *known.entry(key).or_insert_with(|| {
            self.places.push(place);
            self.places.len() - 1
        })
    }

    pub(super) fn add_line(&mut self, places: &[usize]) {
        self.segments.extend(places.windows(2).map(|pair| (pair[0], pair[1], None)));
    }

    /// Whether people can walk a street with these OpenStreetMap tags, with a UAV overhead. One that they cannot
    /// is counted. Private ways are kept, since a campus is often private throughout.
    pub(super) fn admits<'a>(&mut self, tag: impl Fn(&str) -> Option<&'a str>) -> bool {
        // OSMnx writes the tags of merged ways as a list.
        let is = |key, values: &str| {
            let mut own =
                tag(key).unwrap_or_default().split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            own.any(|word| values.split(' ').any(|value| value == word))
        };
        let is_absent = is("highway", "abandoned construction corridor elevator no planned proposed razed");
        let is_for_vehicles =
            is("highway", "bus_guideway busway motorway motorway_link raceway") || is("access", "no");
        let is_open = !is_absent
            && !is("indoor", "yes room corridor")
            && !is("foot", "no")
            && (!is_for_vehicles || is("foot", "yes designated permissive"));
        self.closed += usize::from(!is_open);
        is_open
    }
}

/// What makes two vertices the same, to about a centimetre.
pub(super) fn vertex_key(place: Place) -> [i64; 2] {
    [place.latitude, place.longitude].map(|degrees| (degrees * 1e7).round() as i64)
}

pub(super) fn place(latitude: f64, longitude: f64) -> Result<Place> {
    Place::new(latitude, longitude).ok_or_else(|| {
        Error::Input(format!(
            "({longitude}, {latitude}) is no longitude and latitude; save the file unprojected, in EPSG:4326"
        ))
    })
}
