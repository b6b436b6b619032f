//! Where the stations stand.

use super::demand::Walk;
use super::options::ImportOptions;
use super::streets::{Miss, PER_METRE, Streets};
use crate::{Error, Result};

/// A new station stands this share of the range inwards from the node that needs it, and so also covers that
/// node's neighbours.
const INWARDS: f64 = 0.8;

/// The nodes that are stations: those given, or else one amid the demand, and then more until all are in range.
pub(super) fn choose(
    streets: &Streets,
    walks: &[Walk],
    options: &ImportOptions,
    range: Option<f64>,
) -> Result<Vec<usize>> {
    let mut stations = Vec::new();
    for &place in &options.stations {
        let (most, middle) = (options.snap_distance, streets.paths.plane.place([0.0, 0.0]));
        let refusal = |miss| {
            let cause = match miss {
                Miss::Far => &format!(
                    "is over {most} m from any path; latitude comes first, and the map lies around {middle}"
                ),
                Miss::InZone => "is in a no-fly zone",
                Miss::CutOff => "is cut off from the paths by a no-fly zone",
            };
            Error::at(format_args!("--station {place}"), cause)
        };
        let node = streets.snap(place, most).map_err(refusal)?;
        stations.extend(Some(node).filter(|node| !stations.contains(node)));
    }
    let Some(range) = range.map(|metres| metres * PER_METRE) else { return Ok(stations) };
    let centre = centre_of_demand(streets, walks);
    if stations.is_empty() {
        stations.push(centre);
    }
    let within = |node, range: f64| {
        streets
            .outwards(node)
            .take_while(move |reached| reached.total_cost as f64 <= range)
            .map(|reached| reached.node)
    };
    let (mut covers, fixed) = (vec![0_u32; streets.nodes.len()], options.stations.len().min(stations.len()));
    stations.iter().flat_map(|&station| within(station, range)).for_each(|node| covers[node] += 1);
    let by_distance: Vec<usize> = within(centre, f64::INFINITY).collect();
    let mut ranks = vec![0; by_distance.len()];
    by_distance.iter().enumerate().for_each(|(rank, &node)| ranks[node] = rank);
    for &node in by_distance.iter().rev() {
        if covers[node] == 0 {
            let station = within(node, INWARDS * range).min_by_key(|&near| ranks[near]).unwrap_or(node);
            within(station, range).for_each(|node| covers[node] += 1);
            stations.push(station);
        }
    }
    // Later stations can make an earlier one needless.
    for index in (fixed.max(1)..stations.len()).rev() {
        if within(stations[index], range).all(|node| covers[node] > 1) {
            within(stations.remove(index), range).for_each(|node| covers[node] -= 1);
        }
    }
    Ok(stations)
}

fn centre_of_demand(streets: &Streets, walks: &[Walk]) -> usize {
    let trips: f64 = walks.iter().map(|walk| walk.trips_a_day).sum();
    let mean = |axis: usize| {
        walks.iter().map(|walk| walk.trips_a_day / trips * streets.nodes[walk.path[0]][axis]).sum::<f64>()
    };
    streets.nearest([mean(0), mean(1)])
}
