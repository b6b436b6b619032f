//! Street maps, whatever their format, as places and the straight segments between them.

mod geojson;
mod graphml;
mod osm;
mod outlines;
mod street_map;
mod xml;

use std::path::Path;

pub(super) use outlines::read_outlines;
pub(super) use street_map::StreetMap;

use crate::error::require;
use crate::store::read_text;
use crate::{Error, Result};

const FORMATS: &str =
    "it must be OSM XML, GraphML or GeoJSON, and not compressed; `osmium cat` turns PBF into XML";

impl StreetMap {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&read_text(path)?.0).map_err(|error| error.within(path.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start();
        let map = if text.starts_with('{') {
            geojson::read(text)?
        } else {
            require!(text.starts_with('<'), "is no map", "{FORMATS}");
            let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
            let document = roxmltree::Document::parse_with_options(text, options)
                .map_err(|cause| Error::at("not valid XML", cause))?;
            match document.root_element().tag_name().name() {
                "osm" => osm::read(document.root_element())?,
                "graphml" => graphml::read(document.root_element())?,
                other => return Err(Error::at(format_args!("is XML of kind <{other}>"), FORMATS)),
            }
        };
        if map.segments.is_empty() {
            return Err(Error::Input("has no lines that people can walk along".into()));
        }
        Ok(map)
    }
}
