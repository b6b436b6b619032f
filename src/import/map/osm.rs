//! OpenStreetMap's XML.

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::street_map::{StreetMap, vertex_key};
use super::xml::{children, place_in};
use crate::{Error, Result};

pub(super) fn read(root: Node) -> Result<StreetMap> {
    let is_present = |item: &Node| {
        item.attribute("action") != Some("delete") && item.attribute("visible") != Some("false")
    };
    let nodes: FxHashMap<_, _> =
        children(root, "node").filter(is_present).map(|node| (node.attribute("id"), node)).collect();
    let (mut map, mut known, mut streets) = (StreetMap::default(), FxHashMap::default(), 0);
    for way in children(root, "way").filter(is_present) {
        let tag =
            |key: &str| children(way, "tag").find(|tag| tag.attribute("k") == Some(key))?.attribute("v");
        if tag("highway").is_none() || !map.admits(tag) {
            continue;
        }
        streets += 1;
        let mut line = Vec::new();
        for member in children(way, "nd") {
            // Overpass can give the coordinates in place. An extract leaves out the nodes beyond its edge.
            let id = member.attribute("ref");
            let Some(node) = member.has_attribute("lat").then_some(member).or(nodes.get(&id).copied()) else {
                map.add_line(&std::mem::take(&mut line));
                continue;
            };
            let place = place_in(node, node.attribute("lat"), node.attribute("lon"))?;
            line.push(map.index(&mut known, id.ok_or(vertex_key(place)), place));
        }
        map.add_line(&line);
    }
    if streets > 0 && map.places.is_empty() {
        return Err(Error::Input("has ways but not their nodes; export those too".into()));
    }
    Ok(map)
}
