//! Straight flight, launches, pads, leaving early and paces, in cases that can be followed by hand.

use serde_json::{Value, json};
use skyrelay::engine::{Seed, Time, TimeUnit};
use skyrelay::fleet::{
    Action, Event, FleetMdp, Fuel, Illegal, JobId, Learner, NodeId, RouteId, Scenario, Simulation, Spot,
    UavId,
};
use skyrelay::progress::Silent;
use skyrelay::stats::Estimate;

use crate::support::fleet::{greedy, options, planner, rolling_horizon, scenario, simulate, visits};
use crate::support::{assert_mentions, document, refusal};

const UAV: UavId = UavId::new(0);
const R: NodeId = NodeId::new(0);
const A: NodeId = NodeId::new(1);
const B: NodeId = NodeId::new(2);
const S: NodeId = NodeId::new(3);

/// A is 500 m from the station R, which is a minute's flight. The walk from A to B takes 4.
fn field() -> Value {
    let node = |id, kind, x, y| json!({"id": id, "kind": kind, "x": x, "y": y});
    json!({
        "version": 1, "kind": "fleet", "timing": "deterministic", "flight": {"speed": 500},
        "nodes": [node("R", "rss", 0, 0), node("A", "cas", 300, 400), node("B", "hp", 0, 400), node("S", "rss", -3000, 400)],
        "sections": [{"from": "A", "to": "B", "escort": 4}],
        "routes": [{"path": ["A", "B"], "rate": 0}],
        "fleet": {
            "uavs": 1, "fuel": 20, "refuel": 1, "refuel_per_fuel": 2, "launch_time": 0.5, "landing_time": 0.25,
            "land_anywhere": false, "leave_early": true,
        },
    })
}

fn minutes(amount: f64) -> Time {
    TimeUnit::Minute.time(amount)
}

/// Gives UAV 0 the action, and runs to the next instant. Returns the minutes that took.
fn step(simulation: &mut Simulation, action: Action) -> f64 {
    let then = simulation.view().now();
    simulation.apply(UAV, action).unwrap();
    assert!(simulation.next_instant(Time::NEVER));
    TimeUnit::Minute.amount(simulation.view().now() - then)
}

fn fuel(simulation: &Simulation) -> f64 {
    simulation.view().departure(UAV).unwrap().fuel.amount()
}

fn fly_to(node: NodeId) -> Action {
    Action::FlyTo(node, Fuel::ZERO)
}

fn assert_everyone_waits(fleet: &Scenario, wait: f64) {
    let planner = planner(fleet);
    for policy in [greedy(), rolling_horizon(&planner)] {
        let waits = simulate(fleet, &policy, options(1e8)).service.wait;
        assert!((waits.mean.unwrap().mean - wait).abs() < 1e-3, "{}: {:?}", policy.name(), waits.mean);
        assert!((waits.p50.unwrap() - wait).abs() < 1e-4, "{}: {:?}", policy.name(), waits.p50);
    }
}

#[test]
fn a_wait_is_the_launch_and_the_straight_flight() {
    assert_everyone_waits(&scenario(&field(), "routes.0.rate=1e-7"), 0.5 + 1.0);
}

#[test]
fn a_customer_at_a_station_waits_for_the_launch() {
    assert_everyone_waits(
        &scenario(&field(), "routes.0.rate=1e-7 nodes.R.kind=hp nodes.A.kind=rss nodes.S.kind=hp"),
        0.5,
    );
}

#[test]
fn a_flight_takes_the_shorter_way_round_a_zone() {
    // From (0, 0) to (1000, 0) the way goes by (300, 400) and (700, 400), and not by the corners 600 m to the south.
    let changes = "routes.0.rate=1e-7 nodes.A.x=1000 nodes.A.y=0 nodes.B.x=1000 nodes.S.x=-9000";
    let clockwise = "[[300,400],[700,400],[700,-600],[500,-100],[300,-600]]";
    let closed = "[[300,400],[300,-600],[700,-600],[700,400],[300,400]]";
    let overlapping =
        "[[300,400],[550,400],[550,-600],[300,-600]],[[450,400],[700,400],[700,-600],[450,-600]]";
    for zones in [clockwise, closed, overlapping] {
        let fleet = scenario(&field(), &format!("{changes} flight.no_fly=[{zones}]"));
        assert_everyone_waits(&fleet, 0.5 + (500.0 + 400.0 + 500.0) / 500.0);
    }
}

#[test]
fn a_walk_varies_by_the_stated_share_however_many_sections_it_has() {
    for sections in [1, 10, 100] {
        let ids: Vec<String> = (0..=sections).map(|node| format!("N{node}")).collect();
        let section = |ends: &[String]| json!({"from": ends[0], "to": ends[1], "fly": 0.001, "escort": 10.0 / sections as f64});
        let file = json!({
            "version": 1, "kind": "fleet", "timing": "deterministic", "pace": {"lognormal": {"cv": 0.2}},
            "nodes": ids.iter().map(|id| json!({"id": id, "kind": "rss"})).collect::<Value>(),
            "sections": ids.windows(2).map(section).collect::<Value>(),
            "routes": [{"path": ids, "rate": 0.01}],
            "fleet": {"uavs": 5, "fuel": 30, "refuel": 1},
        });
        let all = visits(&scenario(&file, ""), &greedy(), options(100_000.0)).concat();
        let walks =
            all.iter().map(|visit| TimeUnit::Minute.amount(visit.ended - visit.arrived - visit.pickup_wait));
        let mean = Estimate::of(walks.clone()).unwrap().mean;
        let spread = Estimate::of(walks.map(|walk| (walk / mean - 1.0).powi(2))).unwrap().mean.sqrt();
        assert!((mean - 10.0).abs() < 0.05 && (spread - 0.2).abs() < 0.004, "{sections}: {mean}, {spread}");
    }
}

#[test]
fn a_pace_scales_the_fuel_too_and_is_known_from_the_pickup_on() {
    let fleet = scenario(&field(), r#"pace={"lognormal":{"cv":0.2}}"#);
    let (mut simulation, stage) = (Simulation::new(&fleet, Seed::new(1)), fleet.demand().routes()[0].stage);
    simulation.place(RouteId::new(0), stage);
    step(&mut simulation, fly_to(A));
    assert_eq!(simulation.view().queue(stage)[0].pace(), None);
    assert_eq!(simulation.view().check(UAV, Action::Escort(stage)).unwrap().cost.time, minutes(4.0));
    simulation.apply(UAV, Action::Escort(stage)).unwrap();
    let pace = simulation.view().escorted_by(UAV).unwrap().pace().unwrap();
    simulation.next_instant(Time::NEVER);
    assert!(
        pace != 1.0 && (TimeUnit::Minute.amount(simulation.view().now()) - 1.5 - 4.0 * pace).abs() < 1e-6
    );
    assert!((fuel(&simulation) - (18.5 - 4.0 * pace)).abs() < 1e-6);
}

#[test]
fn a_uav_in_the_air_needs_no_launch_and_one_that_charges_can_leave_with_what_it_has_gained() {
    let fleet = scenario(&field(), "");
    let simulation = &mut Simulation::new(&fleet, Seed::new(1));
    assert_eq!((step(simulation, fly_to(A)), fuel(simulation)), (1.5, 18.5));
    assert_eq!((step(simulation, fly_to(B)), fuel(simulation)), (0.6, 17.9));
    assert_eq!(simulation.apply(UAV, Action::Land), Err(Illegal::NoLanding));
    assert_eq!((step(simulation, Action::RefuelAt(R)), fuel(simulation)), (0.8 + 0.25, 16.85));
    assert_eq!(simulation.view().events(), [Event::Docked(UAV)]);
    // The first minute gains nothing, and each two more gain 1.
    step(simulation, Action::WaitUntil(simulation.view().now() + minutes(5.0)));
    assert!((fuel(simulation) - 18.85).abs() < 1e-6);
    assert_eq!(step(simulation, fly_to(A)), 1.5);
    assert!((fuel(simulation) - 17.35).abs() < 1e-6);
}

#[test]
fn a_swap_cannot_be_cut_short() {
    let fleet = scenario(&field(), "fleet.leave_early=false fleet.refuel=3 fleet.refuel_per_fuel=0");
    let simulation = &mut Simulation::new(&fleet, Seed::new(1));
    step(simulation, fly_to(A));
    step(simulation, Action::RefuelAt(R));
    assert_eq!(simulation.apply(UAV, fly_to(A)), Err(Illegal::NotItsTurn));
    simulation.next_instant(Time::NEVER);
    assert_eq!((simulation.view().now(), fuel(simulation)), (minutes(1.5 + 1.25 + 3.0), 20.0));
}

#[test]
fn a_uav_that_waits_at_a_station_lands() {
    let fleet = scenario(&field(), "");
    let simulation = &mut Simulation::new(&fleet, Seed::new(1));
    step(simulation, fly_to(A));
    step(simulation, fly_to(R));
    assert_eq!((step(simulation, Action::Wait), fuel(simulation)), (0.25, 17.25));
    assert_eq!((simulation.view().aloft_count(), simulation.next_instant(Time::NEVER)), (0, false));
}

/// Has UAV 0 set out on `first`, and get `second` after so many minutes. Returns the minutes until that is over.
fn redirect(fleet: &Scenario, first: Action, after: f64, second: Action) -> (f64, f64) {
    let mut simulation = Simulation::new(fleet, Seed::new(1));
    simulation.apply(UAV, first).unwrap();
    simulation.apply(UavId::new(1), Action::WaitUntil(minutes(after))).unwrap();
    simulation.next_instant(Time::NEVER);
    (step(&mut simulation, second), fuel(&simulation))
}

#[test]
fn a_straight_flight_turns_at_once() {
    // Half way to A it is at (150, 200), which is 250 m from B.
    let fleet = scenario(&field(), "fleet.uavs=2");
    assert_eq!(redirect(&fleet, fly_to(A), 1.0, fly_to(B)), (0.5, 18.5));
}

#[test]
fn a_flight_along_the_sections_turns_at_its_next_node() {
    let sections = r#"[{"from":"R","to":"A","fly":2},{"from":"A","to":"B","fly":3,"escort":4},{"from":"A","to":"S","fly":1}]"#;
    let fleet = scenario(&field(), &format!("fleet.uavs=2 flight=null sections={sections}"));
    assert_eq!(redirect(&fleet, fly_to(B), 1.0, fly_to(S)), (1.5 + 1.0, 16.5));
    let mut simulation = Simulation::new(&fleet, Seed::new(1));
    assert_eq!(step(&mut simulation, Action::Fly(JobId::new(0))), 2.5);
}

#[test]
fn a_uav_keeps_the_fuel_for_its_own_pad_while_no_other_is_free() {
    let changes = "fleet.pads=1 fleet.fuel=12 fleet.uavs";
    let (alone, both) =
        (scenario(&field(), &format!("{changes}=1")), scenario(&field(), &format!("{changes}=2")));
    assert!(Simulation::new(&alone, Seed::new(1)).apply(UAV, fly_to(S)).is_ok());
    let mut simulation = Simulation::new(&both, Seed::new(1));
    assert_eq!(simulation.apply(UAV, Action::RefuelAt(S)), Err(Illegal::NoPad));
    assert_eq!(simulation.apply(UAV, fly_to(S)), Err(Illegal::OutOfRange));
    assert_eq!(
        both.travel().flight(Spot::Node(R), S, both.tank()).map(|flight| flight.time > minutes(6.0)),
        Some(true)
    );
}

#[test]
fn what_cannot_fly_is_refused_with_the_cause() {
    for (changes, parts) in [
        ("fleet.pads=1 fleet.uavs=3", &["fleet.uavs", "needs a pad", "2 in all"][..]),
        ("nodes.B.x=null", &["nodes[2]", "`x` and `y`"]),
        ("flight=null", &["sections[0].fly", "is missing"]),
        ("flight.speed=0", &["flight.speed"]),
        ("flight.no_fly=[[[0,0],[1,1]]]", &["flight.no_fly[0]", "three corners"]),
        ("flight.no_fly=[[[200,300],[400,300],[300,500]]]", &["`A` lies in flight.no_fly[0]"]),
        ("fleet.fuel=6.5", &["A → B", "needs 6.55 fuel"]),
        (r#"fleet.fuel=10 pace={"lognormal":{"cv":0.2}}"#, &["8 to escort the slowest customer"]),
        ("fleet.launch_time=-1", &["fleet.launch_time", "negative"]),
    ] {
        assert_mentions(&refusal(Scenario::new(&document(&field(), changes))), parts);
    }
}

#[test]
fn tables_and_learners_say_what_they_cannot_express() {
    let fleet = scenario(&field(), "routes.0.rate=0.1 limits.customers=1");
    let trained = Learner::Linear(Default::default()).train(&fleet, 1, &Silent);
    for message in [refusal(FleetMdp::new(&fleet)), refusal(trained)] {
        assert_mentions(&message, &["networks of sections", "`flight`", "`fleet.launch_time`"]);
    }
}
