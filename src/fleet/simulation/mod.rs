//! The state of a run and its events. It carries out orders, and can be stepped from decision to decision.

pub(super) mod approach;
pub(super) mod asking;
mod chargers;
pub(super) mod course;
mod deadlines;
mod events;
mod legality;
pub(super) mod observer;
mod orders;
mod pads;
mod places;
pub(super) mod queues;
pub(super) mod run;
pub(super) mod uav;
pub(super) mod view;
