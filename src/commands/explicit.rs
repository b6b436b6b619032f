//! The commands on a grid or a general MDP.

use super::kind::Kind;
use crate::Result;
use crate::grid::{Grid, GridMap};
use crate::mdp::ExplicitMdp;
use crate::report::ExplicitCheck;
use crate::store::Document;

/// The model, and where its states lie if it is a grid.
pub(super) fn read(document: &Document, kind: Kind) -> Result<(ExplicitMdp, Option<GridMap>)> {
    if kind == Kind::Grid {
        let (mdp, map) = Grid::new(document)?.into_parts();
        return Ok((mdp, Some(map)));
    }
    Ok((ExplicitMdp::new(document)?, None))
}

pub(super) fn check(document: &Document, kind: Kind) -> Result<ExplicitCheck> {
    let (mdp, map) = read(document, kind)?;
    Ok(ExplicitCheck::new(&mdp, map.as_ref()))
}
