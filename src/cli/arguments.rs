//! The commands and their options. The doc comments are the help text.

use std::path::PathBuf;

use clap::{ArgAction, Args, Parser, Subcommand};

use super::choice::choice;
use super::import::ImportArguments;
use crate::commands::Optimum;
use crate::fleet::RunOptions;
use crate::mdp::Method;
use crate::store::Override;
use crate::study::{Axis, Goal};

/// Simulate fleets of escort UAVs, solve them exactly, and see how far each policy is from the optimum.
#[derive(Debug, Parser)]
#[command(bin_name = "skyrelay", version, after_help = "Try: skyrelay compare ring")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Threads to use [default: all cores]. Results do not depend on it
    #[arg(long, global = true, value_name = "N")]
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
        /// A file of settings, a saved policy, or a built-in name. For a fleet: greedy, rolling-horizon, mdp, q-learning, sarsa, linear, anticipatory. For a pipeline: greedy, threshold, idealized, index, rollout, network
        #[arg(long, value_name = "P")]
        policy: String,
        #[command(flatten)]
        run: Run,
        /// With --out, also write a row for each customer
        #[arg(long, requires = "out")]
        customers: bool,
        /// When to solve the scenario, so as to report the gap to its optimum
        #[arg(long, value_name = "WHEN", default_value = "never", value_parser = choice::<Optimum>())]
        optimum: Optimum,
    },
    /// Measure several policies on the same customers
    Compare {
        #[command(flatten)]
        common: Common,
        /// A built-in name, a file of settings, or a saved policy. Repeatable [default: the built-in ones that suit]
        #[arg(long = "policy", value_name = "P")]
        policies: Vec<String>,
        #[command(flatten)]
        run: Run,
        /// With --out, also write a row for each customer
        #[arg(long, requires = "out")]
        customers: bool,
        /// When to solve the scenario, so as to report gaps to its optimum
        #[arg(long, value_name = "WHEN", default_value = "auto", value_parser = choice::<Optimum>())]
        optimum: Optimum,
    },
    /// Find the optimum within proven bounds
    Solve {
        #[command(flatten)]
        common: Common,
        /// How to solve [default: the fastest for the scenario's kind]
        #[arg(long, value_name = "M", value_parser = choice::<Method>())]
        method: Option<Method>,
        /// Below 1 to discount each step, or a fleet's each unit of time; 1 for total reward; or `average` [default: the scenario's]
        #[arg(long, value_name = "D", allow_negative_numbers = true)]
        discount: Option<String>,
        /// How far apart the bounds may be: for a fleet or a pipeline as a share of the optimum [default: 0.0005], otherwise absolute [default: 1e-6]
        #[arg(long, value_name = "E", allow_negative_numbers = true)]
        tolerance: Option<f64>,
        /// Fail, giving the bounds so far, after this many sweeps [default: 1000000]
        #[arg(long, value_name = "N")]
        max_sweeps: Option<u32>,
        /// Save a fleet's table as safetensors, for use as a --policy, or other values and actions as JSON
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Learn a policy from experience
    Train {
        #[command(flatten)]
        common: Common,
        /// q-learning, sarsa or linear; for a fleet, also anticipatory; for a pipeline, network or cost-network; or a file of settings for one
        #[arg(long, value_name = "M")]
        method: String,
        #[command(flatten)]
        settings: Settings,
        /// The root of every random stream [default: 1]
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        /// Save a policy or network as safetensors, for use as a --policy, or a grid's or an MDP's values as JSON
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Measure policies on a grid of scenarios, or find the smallest fleet that meets a goal
    Sweep {
        #[command(flatten)]
        common: Common,
        /// A key and its values, as in fleet.uavs=2..8, fleet.refuel=2,6 or demand_scale=0.2..1:0.2. Repeatable
        #[arg(long = "vary", value_name = "KEY=VALUES")]
        axes: Vec<Axis>,
        /// Find the smallest fleet that gives this service, as in "95% under 3 min"
        #[arg(long)]
        goal: Option<Goal>,
        /// A built-in name, a file of settings, or a saved policy. Repeatable [default: anticipatory, or for a pipeline index, and greedy]
        #[arg(long = "policy", value_name = "P")]
        policies: Vec<String>,
        #[command(flatten)]
        run: Run,
    },
    /// Show what a fleet's policy does in a state and why or, with no state, where it loses against the optimum
    Explain {
        #[command(flatten)]
        common: Common,
        /// A built-in name, a file of settings, or a saved policy
        #[arg(long, value_name = "P")]
        policy: String,
        /// A UAV's node and fuel, and any job that it has begun there: A:5, R:2:refuel, A:5:fly:H or A:9:escort:H:B. Repeatable
        #[arg(long = "uav", value_name = "NODE:FUEL")]
        uavs: Vec<String>,
        /// A waiting customer, by the rest of their walk, as in A:H:B. Repeatable
        #[arg(long = "customer", value_name = "WALK")]
        customers: Vec<String>,
        #[command(flatten)]
        run: Run,
        /// When to solve the scenario, so as to judge the policy by its optimum
        #[arg(long, value_name = "WHEN", default_value = "auto", value_parser = choice::<Optimum>())]
        optimum: Optimum,
    },
    /// Make a fleet scenario of a street map and a log of trips
    Import {
        /// OSM XML, OSMnx GraphML, or GeoJSON lines
        map: PathBuf,
        /// Save the scenario here. Without it, only the summary is printed
        #[arg(short, long, value_name = "SCENARIO")]
        output: Option<PathBuf>,
        /// Change the scenario before it is saved, as in fleet.pilots=3. Repeatable
        #[arg(long = "set", value_name = "KEY=VALUE")]
        overrides: Vec<Override>,
        /// Print the summary as one JSON document
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        options: Box<ImportArguments>,
    },
    /// Make a test town of any size, as a fleet scenario
    Generate {
        /// Junctions and stations together, from 5 to 1,000,000
        #[arg(long, value_name = "N")]
        nodes: u32,
        /// The size of the fleet, from 1 to 100,000
        #[arg(long, value_name = "U")]
        uavs: u32,
        /// From 1 to 1,000,000 [default: one for every three nodes]
        #[arg(long, value_name = "R")]
        routes: Option<u32>,
        /// The demand for each UAV, from 0.001 to 100, where 1 is that of scenarios/town.json
        #[arg(long, value_name = "L", default_value_t = 1.0, allow_negative_numbers = true)]
        load: f64,
        /// The root of every random choice
        #[arg(long, value_name = "S", default_value_t = 1)]
        seed: u64,
        /// Save the scenario here [default: standard output]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Print the JSON Schema of scenario files
    Schema,
    /// List the built-in scenarios and sample files, or write one out for editing
    Example {
        /// Which [default: list them]
        name: Option<String>,
        /// Save it here [default: standard output]
        #[arg(short, long, value_name = "FILE", requires = "name")]
        output: Option<PathBuf>,
    },
    /// Print the script that completes commands and options in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Args)]
pub struct Common {
    /// A scenario file, or the name of a built-in one, such as ring
    pub scenario: PathBuf,
    /// Change the scenario for this run, as in fleet.uavs=3 or routes.*.rate=0.1. Repeatable
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub overrides: Vec<Override>,
    /// Print the result as one JSON document
    #[arg(long)]
    pub json: bool,
    /// Also write the results as files in this folder, with report.html
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Run {
    /// The root of every random stream [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Independent runs, or a pipeline's episodes [default: chosen from the scenario]
    #[arg(long, value_name = "N")]
    replications: Option<u32>,
    /// The measured time of each run, in the scenario's unit [default: chosen from the scenario]
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    horizon: Option<f64>,
    /// The time left out at the start of each run [default: chosen from the scenario]
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    warmup: Option<f64>,
}

impl Run {
    pub fn options(&self) -> RunOptions {
        let &Self { seed, replications, horizon, warmup } = self;
        RunOptions { seed, replications, horizon, warmup }
    }
}

#[derive(Debug, Args)]
pub struct Settings {
    /// How many decisions, or a network's samples, to learn from
    #[arg(long, value_name = "N", value_parser = finite)]
    steps: Option<f64>,
    /// The nth update of a table's entry has the step size 1/n^W
    #[arg(long, value_name = "W", value_parser = finite)]
    omega: Option<f64>,
    /// The chance of a random action
    #[arg(long, value_name = "E", value_parser = finite)]
    epsilon: Option<f64>,
    /// Change any setting of the method, as in reduction.fuel_levels=3. Repeatable
    #[arg(long = "with", value_name = "KEY=VALUE")]
    others: Vec<Override>,
}

impl Settings {
    pub fn changes(self) -> Vec<Override> {
        let named = [("steps", self.steps), ("omega", self.omega), ("epsilon", self.epsilon)];
        named
            .into_iter()
            .filter_map(|(key, value)| Some(Override::new(key, value?)))
            .chain(self.others)
            .collect()
    }
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a number")
}
