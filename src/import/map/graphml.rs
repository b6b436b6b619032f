//! GraphML, as OSMnx saves it.

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::street_map::{StreetMap, place, vertex_key};
use super::xml::{children, line, place_in};
use crate::import::plane::{Place, pair};
use crate::{Error, Result};

pub(super) fn read(root: Node) -> Result<StreetMap> {
    let names: FxHashMap<_, _> =
        children(root, "key").map(|key| (key.attribute("id"), key.attribute("attr.name"))).collect();
    let items = |name| children(root, "graph").flat_map(move |graph| children(graph, name));
    let (mut map, mut nodes, mut bends) = (StreetMap::default(), FxHashMap::default(), FxHashMap::default());
    let mut is_projected = false;
    for node in items("node") {
        let field = |name| field(&names, node, name);
        // A projected graph may keep the degrees beside its metres.
        let degrees = place_in(node, field("lat").or(field("y")), field("lon").or(field("x")))?;
        is_projected |=
            field("y").and_then(|y| y.parse().ok()).is_some_and(|y: f64| (y - degrees.latitude).abs() > 1e-3);
        map.index(&mut nodes, node.attribute("id"), degrees);
    }
    for edge in items("edge") {
        let field = |name: &str| field(&names, edge, name);
        let end = |key| {
            let unknown = || Error::at(line(edge), format_args!("the edge's {key} is no node of the graph"));
            nodes.get(&edge.attribute(key)).copied().ok_or_else(unknown)
        };
        let (from, to) = (end("source")?, end("target")?);
        if !map.admits(field) {
            continue;
        }
        let shape = field("geometry").filter(|_| !is_projected).and_then(linestring);
        let Some(mut shape) = shape.filter(|shape| shape.len() > 2) else {
            let length = field("length").and_then(|length| length.trim().parse().ok());
            map.segments.push((from, to, length.filter(|length: &f64| length.is_finite())));
            continue;
        };
        // In an undirected graph, a shape may run from the target to the source.
        let apart = |end: usize| {
            (shape[0].latitude - map.places[end].latitude)
                .hypot(shape[0].longitude - map.places[end].longitude)
        };
        if apart(to) < apart(from) {
            shape.reverse();
        }
        // A street's two directions share their bends, and no other street does.
        let bend =
            |&place: &Place| map.index(&mut bends, (from.min(to), from.max(to), vertex_key(place)), place);
        let places: Vec<_> =
            [from].into_iter().chain(shape[1..shape.len() - 1].iter().map(bend)).chain([to]).collect();
        map.add_line(&places);
    }
    Ok(map)
}

fn field<'a>(
    names: &FxHashMap<Option<&str>, Option<&str>>,
    item: Node<'a, '_>,
    name: &str,
) -> Option<&'a str> {
    children(item, "data").find(|data| names.get(&data.attribute("key")) == Some(&Some(name)))?.text()
}

/// The vertices of `LINESTRING (x y, x y, …)`.
fn linestring(text: &str) -> Option<Vec<Place>> {
    let vertices = text.trim().strip_prefix("LINESTRING")?.split(',');
    vertices.map(|vertex| pair(vertex).and_then(|[x, y]| place(y, x).ok())).collect()
}
