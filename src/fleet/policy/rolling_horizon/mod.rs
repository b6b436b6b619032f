//! `rolling-horizon`: plan whole orders for the customers near each event, start the plan, and plan again.

mod construction;
mod dispatcher;
mod neighbourhood;
mod objective;
mod parking;
pub(in crate::fleet) mod policy;
mod problem;
mod search;
pub(in crate::fleet) mod settings;
#[cfg(test)]
mod tests;
