//! The built-in policies.

pub(super) mod calls;
pub(super) mod greedy;
pub(super) mod guide;
pub(super) mod learned;
mod news;
pub(super) mod rolling_horizon;
pub(super) mod table;
