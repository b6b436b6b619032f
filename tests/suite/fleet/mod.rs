//! The fleet model, through the library.

mod by_hand;
mod policies;
mod properties;
mod queueing;
mod reports;
mod saved_tables;
mod solver;
