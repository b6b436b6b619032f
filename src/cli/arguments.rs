//! The commands and their options. The doc comments are the help text.

use std::path::PathBuf;

use clap::{ArgAction, Args, Parser, Subcommand};
use skyrelay::commands::Optimum;
use skyrelay::fleet::RunOptions;
use skyrelay::store::Override;

/// Simulate fleets of escort UAVs, solve them exactly, and see how far each policy is from the optimum.
#[derive(Debug, Parser)]
#[command(version, after_help = "Try: skyrelay compare scenarios/ring.json")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Threads to use [default: all cores]. Results do not depend on it
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Log to standard error; twice for more. RUST_LOG overrides it
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub verbose: u8,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Validate and describe a scenario, with the size of its MDP
    Check {
        #[command(flatten)]
        common: Common,
    },
    /// Measure one policy in detail
    Simulate {
        #[command(flatten)]
        common: Common,
        /// A built-in name (greedy, rolling-horizon, mdp), a file of settings, or a saved table
        #[arg(long, value_name = "P")]
        policy: String,
        #[command(flatten)]
        run: Run,
        /// When to solve the scenario, so as to report the gap to its optimum
        #[arg(long, value_name = "WHEN", default_value = "never")]
        optimum: Optimum,
    },
    /// Measure several policies on the same customers
    Compare {
        #[command(flatten)]
        common: Common,
        /// A built-in name, a file of settings, or a saved table. Repeatable [default: the built-in ones that suit]
        #[arg(long = "policy", value_name = "P")]
        policies: Vec<String>,
        #[command(flatten)]
        run: Run,
        /// When to solve the scenario, so as to report gaps to its optimum
        #[arg(long, value_name = "WHEN", default_value = "auto")]
        optimum: Optimum,
    },
    /// Find the optimum within proven bounds
    Solve {
        #[command(flatten)]
        common: Common,
        /// How far apart the bounds may be, as a share of the gain [default: 0.0005]
        #[arg(long, value_name = "E", allow_negative_numbers = true)]
        tolerance: Option<f64>,
        /// Fail, giving the bounds so far, after this many sweeps [default: 1000000]
        #[arg(long, value_name = "N")]
        max_sweeps: Option<u32>,
        /// Save the table as safetensors, for use as a --policy
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Print the JSON Schema of scenario files
    Schema,
}

#[derive(Debug, Args)]
pub struct Common {
    /// The scenario file
    pub scenario: PathBuf,
    /// Change the scenario for this run, as in fleet.uavs=3 or routes.*.rate=0.1. Repeatable
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub overrides: Vec<Override>,
    /// Print the result as one JSON document
    #[arg(long)]
    pub json: bool,
    /// Also write the results as files in this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Run {
    /// The root of every random stream [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Independent runs [default: chosen from the scenario]
    #[arg(long, value_name = "N")]
    replications: Option<u32>,
    /// The measured time of each run, in the scenario's unit [default: chosen from the scenario]
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    horizon: Option<f64>,
    /// The time left out at the start of each run [default: chosen from the scenario]
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    warmup: Option<f64>,
    /// With --out, also write a row for each customer
    #[arg(long, requires = "out")]
    pub customers: bool,
}

impl Run {
    pub fn options(&self) -> RunOptions {
        let &Self { seed, replications, horizon, warmup, .. } = self;
        RunOptions { seed, replications, horizon, warmup }
    }
}
