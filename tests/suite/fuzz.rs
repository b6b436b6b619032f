//! Seeded mutations of good input, which may be refused but must never panic or break a rule.
//!
//! `SKYRELAY_FUZZ=100 cargo test fuzz` tries a hundred times as many.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use skyrelay::commands::{self, SolveOptions};
use skyrelay::engine::{Seed, Stream, Time};
use skyrelay::fleet::{
    Greedy, Plan, Policy, RollingHorizon, RollingHorizonSettings, Scenario, Simulation, Situation,
};
use skyrelay::import::{ImportOptions, Place, import};
use skyrelay::mdp::Stopping;
use skyrelay::progress::Silent;
use skyrelay::store::{Document, Override};
use skyrelay::study::{Axis, Goal};

use crate::support::command::Workspace;
use crate::support::fleet::shipped;
use crate::support::random_fleet::RandomPolicy;
use crate::support::shipped_json;

const TOKENS: [&str; 44] = [
    "",
    " ",
    "\n",
    "\r",
    "\"",
    "'",
    ",",
    ";",
    ":",
    ".",
    "..",
    "-",
    "+",
    "/",
    "=",
    "*",
    "%",
    "[",
    "]",
    "{",
    "}",
    "(",
    "<",
    "0",
    "00",
    "99",
    "1e308",
    "1e-320",
    "99999999999999999999",
    "nan",
    "inf",
    "null",
    "T",
    "Z",
    "pm",
    "dec",
    "é",
    "İ",
    "°",
    "−",
    "３",
    "\u{feff}",
    "\0",
    "20270102",
];
const NUMBERS: [f64; 16] =
    [0.0, -1.0, 1.0, 2.0, 0.5, 3.0, 7.3, 1e-3, 1e-9, 1e-12, 1e-300, 999.0, 1e6, 1e9, 1e15, 1.7e308];

/// Runs `target` on so many inputs, and names the first on which it panics.
fn fuzz(cases: u64, make: impl Fn(&mut Stream) -> String, target: impl Fn(&str)) {
    let scale = std::env::var("SKYRELAY_FUZZ").map_or(1, |scale| scale.parse().unwrap());
    for case in 0..cases * scale {
        let input = make(&mut Seed::new(case).named("fuzz").stream());
        assert!(catch_unwind(AssertUnwindSafe(|| target(&input))).is_ok(), "case {case}: {input:?}");
    }
}

fn garbled(samples: &[&str], random: &mut Stream) -> String {
    let mut letters: Vec<char> = samples.choose(random).unwrap().chars().collect();
    for _ in 0..random.random_range(1..5) {
        let from = random.random_range(0..=letters.len());
        let to = (from + random.random_range(0..4)).min(letters.len());
        let token = TOKENS.choose(random).unwrap().chars().collect();
        let own = letters[random.random_range(0..=from)..to].iter().copied().take(12).collect();
        letters.splice(from..to, [token, own].choose(random).cloned().unwrap_or_else(Vec::new));
    }
    letters.into_iter().collect()
}

/// The file with a few of its numbers at extremes.
fn stretched(files: &[Value], random: &mut Stream) -> String {
    fn numbers(value: &mut Value) -> Vec<&mut Value> {
        match value {
            Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
            Value::Object(entries) => entries.values_mut().flat_map(numbers).collect(),
            Value::Number(_) => vec![value],
            _ => Vec::new(),
        }
    }
    let mut file = files.choose(random).unwrap().clone();
    let mut places = numbers(&mut file);
    for _ in 0..random.random_range(1..4) {
        let place = random.random_range(1..places.len());
        *places[place] = json!(NUMBERS.choose(random));
    }
    file.to_string()
}

fn stored(name: &str) -> Value {
    Document::read(format!("{}/tests/formats/1/{name}.json", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
        .parse()
        .unwrap()
}

#[test]
fn the_values_of_options() {
    let samples = [
        "routes.*.path[0]=\"A\"",
        "fleet.uavs=2..8,12",
        "demand_scale=0.2..1:0.2",
        r#"timing=null,{"gamma":{"cv":0.3}}"#,
        "95% of customers wait under 3 min",
        "47°18'36\"N, 8.12 E",
        "A:7:escort:H:B",
        "R2:3:refuel",
    ];
    let (star, document) = (shipped("star", ""), Document::new("star", shipped_json("star").to_string()));
    fuzz(
        5000,
        |random| garbled(&samples, random),
        |text| {
            let _ = (text.parse::<Axis>(), text.parse::<Goal>(), text.parse::<Place>());
            let _ =
                text.parse::<Override>().and_then(|change| Scenario::new(&document.clone().with(&[change])?));
            let _ = Situation { uavs: vec![text.into()], customers: Vec::new() }.arrange(&star, Seed::new(1));
            let _ = Situation { uavs: Vec::new(), customers: vec![text.into()] }.arrange(&star, Seed::new(1));
        },
    );
}

#[test]
fn logs_of_trips() {
    let samples = [
        "time,lat1,lon1,lat2,lon2\n2027-03-21T21:05:00.5+01:00,1,2,1,2.001\n20270322T010203Z,1,2.001,1,2\n",
        "x\n\ndate;time;from;to\n21.3.27;9:05 pm;1, 2;1, 2.001\nMar 22 2027;0,5;1°N 2°E;(1 2.001)\n",
        "when\to_x\to_y\td_x\td_y\n1805663100\t2\t1\t2.001\t1\n46467.5\t2\t1\t2.001\t1\n",
    ];
    let workspace = Workspace::with(&[]);
    workspace.write("map", r#"{"type": "LineString", "coordinates": [[2, 1], [2.001, 1]]}"#);
    let mut options = ImportOptions { trips: Some(workspace.path("log")), ..ImportOptions::default() };
    options.log.time_zone = Some("UTC".into());
    fuzz(
        2000,
        |random| garbled(&samples, random),
        |text| {
            workspace.write("log", text);
            match import(&workspace.path("map"), &options, &[]) {
                Ok(imported) => {
                    let log = imported.log.unwrap();
                    assert_eq!(
                        log.rows,
                        log.used + log.unused.iter().map(|unused| unused.rows).sum::<usize>()
                    );
                }
                Err(error) => assert!(!error.to_string().contains("the imported scenario"), "{error}"),
            }
        },
    );
}

#[test]
fn maps() {
    let samples = [
        r#"<osm><node id="1" lat="1" lon="2"/><node id="2" lat="1.00001" lon="2"/><way><nd ref="1"/><nd ref="2"/><nd lat="1" lon="2.00001"/><tag k="highway" v="path"/></way></osm>"#,
        r#"<graphml><key id="x" attr.name="x"/><key id="y" attr.name="y"/><key id="g" attr.name="geometry"/><key id="l" attr.name="length"/><graph><node id="1"><data key="x">2</data><data key="y">1</data></node><node id="2"><data key="x">2</data><data key="y">1</data></node><edge source="1" target="2"><data key="l">9</data></edge><edge source="1" target="1"><data key="g">LINESTRING (2 1, 2.0001 1, 2 1)</data></edge></graph></graphml>"#,
        r#"{"type": "MultiLineString", "coordinates": [[[2, 1], [2.0001, 1], [2, 1.0001], [2, 1]], []]}"#,
    ];
    let workspace = Workspace::with(&[]);
    // A stray digit can make a line that circles the Earth.
    let options = ImportOptions {
        section_length: 1e5,
        station_range: Some(1e7),
        endurance: 1e5,
        ..ImportOptions::default()
    };
    fuzz(
        2000,
        |random| garbled(&samples, random),
        |text| {
            workspace.write("map", text);
            if let Err(error) = import(&workspace.path("map"), &options, &[]) {
                assert!(!error.to_string().contains("the imported scenario"), "{error}");
            }
        },
    );
}

#[test]
fn fleets_at_extremes() {
    let mut replayed = stored("service");
    replayed["arrivals"] = json!("replay");
    replayed.as_object_mut().unwrap().remove("hourly");
    let files = [stored("fleet"), stored("service"), replayed];
    let play = |scenario: &Scenario, policy: &mut dyn Policy| {
        let mut simulation = Simulation::new(scenario, Seed::new(1));
        for _ in 0..100 {
            crate::support::fleet::play(&mut simulation, policy, Time::ZERO);
            // No plan runs longer than this.
            if !simulation.next_instant(Time::from_ticks(3_000_000_000_000_000_000)) {
                break;
            }
        }
    };
    fuzz(
        1500,
        |random| stretched(&files, random),
        |text| {
            let Ok(scenario) = Scenario::new(&Document::new("fleet", text)) else { return };
            let _ = Plan::new(&scenario, Default::default());
            if scenario.uavs() < 100 && scenario.demand().rate() < 1e4 {
                let settings = RollingHorizonSettings { work_limit: 100, ..Default::default() };
                play(&scenario, &mut Greedy::default());
                play(&scenario, &mut RandomPolicy(Seed::new(1).stream()));
                play(&scenario, &mut RollingHorizon::new(&scenario, &settings).unwrap().policy());
            }
        },
    );
}

#[test]
fn other_models_at_extremes() {
    let files = ["grid", "mdp", "pipeline"].map(stored);
    let options =
        SolveOptions { stopping: Stopping::new(None, Some(200)).unwrap(), ..SolveOptions::default() };
    fuzz(
        500,
        |random| {
            if random.random() {
                stretched(&files, random)
            } else {
                garbled(&[&files.choose(random).unwrap().to_string()], random)
            }
        },
        |text| {
            let document = Document::new("model", text);
            let reports = [commands::check(&document), commands::solve(&document, &options, &Silent)];
            reports.into_iter().flatten().for_each(|report| assert!(!report.text().contains("NaN")));
        },
    );
}
