//! `anticipatory`: a learned value of the whole fleet's state, whose cost for an event does not grow with it.
//!
//! UAVs and customers become [entities](entity), which add to the [field] of a [network]. The [planner] starts
//! the jobs that raise the value most. [Training](training) makes the value's drift the same in every state.

mod ascent;
mod credit;
mod entity;
mod explorer;
mod field;
mod layout;
pub(super) mod network;
mod planner;
pub(super) mod policy;
mod rescue;
mod row;
mod saved;
pub(in crate::fleet) mod training;
