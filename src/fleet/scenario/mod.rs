//! A scenario: its file, the checks on it, and the rules that follow from it.

pub(super) mod action;
mod arrivals;
mod build;
mod by_hour;
pub(super) mod checked;
pub(super) mod file;
mod names;
mod numbers;
mod operations;
pub(super) mod rules;
mod steps;
mod timing;
