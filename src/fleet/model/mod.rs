//! A fleet's constant data: its network, its demand and what limits its UAVs.

pub(super) mod airspace;
pub(super) mod cost;
pub(super) mod demand;
pub(super) mod fuel;
pub(super) mod ids;
pub(super) mod network;
pub(super) mod operations;
pub(super) mod schedule;
