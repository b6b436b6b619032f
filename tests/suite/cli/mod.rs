//! The command line, through the binary.

mod bad_input;
mod interruption;
mod output;
mod repeatability;
mod settings;
