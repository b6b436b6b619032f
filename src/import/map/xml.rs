//! What the XML formats share.

use super::street_map::place;
use crate::import::plane::Place;
use crate::{Error, Result};

/// The place that an XML element gives in two texts.
pub(super) fn place_in(
    element: roxmltree::Node,
    latitude: Option<&str>,
    longitude: Option<&str>,
) -> Result<Place> {
    let number = |text: Option<&str>| text?.trim().parse::<f64>().ok();
    let found = match number(latitude).zip(number(longitude)) {
        Some((latitude, longitude)) => place(latitude, longitude),
        None => Err(Error::Input("the node has no coordinates that can be read".into())),
    };
    found.map_err(|error| error.within(line(element)))
}

pub(super) fn line(element: roxmltree::Node) -> String {
    format!("line {}", element.document().text_pos_at(element.range().start).row)
}

pub(super) fn children<'a, 'input>(
    parent: roxmltree::Node<'a, 'input>,
    name: &'static str,
) -> impl Iterator<Item = roxmltree::Node<'a, 'input>> {
    parent.children().filter(move |child| child.tag_name().name() == name)
}
