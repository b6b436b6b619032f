//! GeoJSON lines, which are joined wherever they share a vertex.

use geojson::{Feature, GeoJson, GeometryValue, Position};
use rustc_hash::FxHashMap;

use super::street_map::{StreetMap, place, vertex_key};
use crate::import::plane::Place;
use crate::{Error, Result};

pub(super) fn read(text: &str) -> Result<StreetMap> {
    let features = features(text)?;
    // An export of all of OpenStreetMap's lines has fences and streams too.
    let has_highways = features.iter().any(|feature| tag(feature, "highway").is_some());
    let (mut map, mut known) = (StreetMap::default(), FxHashMap::default());
    for (index, feature) in features.iter().enumerate() {
        let lines = feature.geometry.as_ref().map(|geometry| lines(&geometry.value)).unwrap_or_default();
        if lines.is_empty()
            || has_highways && tag(feature, "highway").is_none()
            || !map.admits(|key| tag(feature, key))
        {
            continue;
        }
        for line in lines {
            let mut number = |place| map.index(&mut known, vertex_key(place), place);
            let places: Result<Vec<_>> =
                line.iter().map(|position| vertex(position).map(&mut number)).collect();
            map.add_line(&places.map_err(|error| error.within(format_args!("features[{index}]")))?);
        }
    }
    Ok(map)
}

pub(super) fn features(text: &str) -> Result<Vec<Feature>> {
    Ok(match text.parse().map_err(|cause| Error::at("not valid GeoJSON", cause))? {
        GeoJson::FeatureCollection(collection) => collection.features,
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::Geometry(geometry) => vec![geometry.into()],
    })
}

pub(super) fn vertex(position: &Position) -> Result<Place> {
    let &[x, y, ..] = position.as_slice() else {
        return Err(Error::Input("a vertex needs two numbers".into()));
    };
    place(y, x)
}

/// Of a list of values, the first.
fn tag<'a>(feature: &'a Feature, key: &str) -> Option<&'a str> {
    let value = feature.property(key)?;
    value.get(0).unwrap_or(value).as_str().filter(|text| !text.is_empty())
}

fn lines(geometry: &GeometryValue) -> Vec<&[Position]> {
    match geometry {
        GeometryValue::LineString { coordinates } => vec![coordinates],
        GeometryValue::MultiLineString { coordinates } => coordinates.iter().map(Vec::as_slice).collect(),
        GeometryValue::GeometryCollection { geometries } => {
            geometries.iter().flat_map(|part| lines(&part.value)).collect()
        }
        _ => Vec::new(),
    }
}
