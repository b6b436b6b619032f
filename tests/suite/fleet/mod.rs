//! The fleet model, through the library.

mod anticipatory;
mod by_hand;
mod causes;
mod daily_demand;
mod explanation;
mod flight;
mod flight_properties;
mod learning;
mod operations;
mod policies;
mod properties;
mod queueing;
mod reports;
mod saved_tables;
mod scale;
mod solver;
mod towns;
