//! The outlines of GeoJSON polygons, without their holes.

use geojson::{GeometryValue, Position};

use super::geojson::{features, vertex};
use crate::import::plane::Place;
use crate::{Error, Result};

/// What `make` makes of each outline. There is at least one, and the file holds nothing else.
pub(in crate::import) fn read_outlines<T>(
    text: &str,
    make: impl Fn(&[Place]) -> Result<T>,
) -> Result<Vec<T>> {
    let mut made = Vec::new();
    for (index, feature) in features(text)?.iter().enumerate() {
        let mut add = || {
            let geometry = feature.geometry.as_ref().ok_or_else(|| no_zone("has no geometry"))?;
            for ring in outer_rings(&geometry.value)? {
                made.push(make(&ring.iter().map(vertex).collect::<Result<Vec<_>>>()?)?);
            }
            Ok(())
        };
        add().map_err(|error: Error| error.within(format_args!("features[{index}]")))?;
    }
    if made.is_empty() {
        return Err(no_zone("has no polygon"));
    }
    Ok(made)
}

fn outer_rings(geometry: &GeometryValue) -> Result<Vec<&[Position]>> {
    fn outer(rings: &[Vec<Position>]) -> &[Position] {
        rings.first().map_or(&[], Vec::as_slice)
    }
    match geometry {
        GeometryValue::Polygon { coordinates } => Ok(vec![outer(coordinates)]),
        GeometryValue::MultiPolygon { coordinates } => {
            Ok(coordinates.iter().map(|rings| outer(rings)).collect())
        }
        GeometryValue::GeometryCollection { geometries } => {
            Ok(geometries.iter().map(|part| outer_rings(&part.value)).collect::<Result<Vec<_>>>()?.concat())
        }
        other => Err(no_zone(&format!("is a {}", other.type_name()))),
    }
}

fn no_zone(cause: &str) -> Error {
    Error::Input(format!("{cause}; a no-fly zone must be a Polygon or a MultiPolygon"))
}
