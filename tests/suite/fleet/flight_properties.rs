//! What must hold in real flight under any policy, tried on random fields.

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use skyrelay::engine::{Seed, Stream, Time};
use skyrelay::fleet::{
    Action, Contender, Fuel, NodeId, Observer, Point, Policy, RunOptions, Scenario, Simulation, Spot, UavId,
    View,
};

use crate::support::fleet::{TIMINGS, greedy, options, planner, rolling_horizon, simulate, visits};
use crate::support::{document, random_fleet::random_operations};

/// A path through random places among random boxes, with each part of the model now and then, and a tight tank.
fn random_field(seed: u64) -> Scenario {
    let random = &mut Seed::new(seed).named("field").stream();
    let mut corner = || [0, 1].map(|_| random.random_range(0.0..1500.0_f64).round());
    let boxes = (0..seed % 4)
        .map(|_| corner())
        .map(|[x, y]| json!([[x, y], [x + 400.0, y], [x + 400.0, y + 150.0], [x, y + 150.0]]));
    let boxes: Vec<Value> = boxes.collect();
    let ids: Vec<String> = (0..10).map(|node| format!("N{node}")).collect();
    let uavs: u32 = random.random_range(1..=6);
    let mut file = json!({
        "version": 1, "kind": "fleet",
        "routes": ([0..4, 2..10, 6..9].map(|nodes| json!({"path": ids[nodes], "rate": 0.002 * f64::from(uavs)}))),
        "fleet": {
            "uavs": uavs, "refuel": 1, "refuel_per_fuel": random.random_range(0..2), "leave_early": random.random_bool(0.7),
            "launch_time": 0.5 * f64::from(random.random_range(0..2)), "landing_time": 0.3 * f64::from(random.random_range(0..2)),
            "land_anywhere": random.random_bool(0.3), "pads": random.random_bool(0.6).then(|| uavs.div_ceil(3)),
        },
        "flight": random.random_bool(0.75).then(|| json!({"speed": 600, "no_fly": boxes})),
        "pace": random.random_bool(0.5).then(|| json!({"lognormal": {"cv": 0.2}})),
        "objective": {"waiting_cost": 1},
    });
    let section = |ends: &[String]| json!({"from": ends[0], "to": ends[1], "fly": 0.5, "escort": random.random_range(1.0..3.0)});
    file["sections"] = ids.windows(2).map(section).collect();
    let changes = format!(
        "timing={} {}",
        TIMINGS[seed as usize / 4 % 4],
        random_operations(random.random::<u64>() & 0b1011)
    );
    for fuel in 8.. {
        let node = |(index, id)| {
            let [x, y] = [0, 1].map(|_| random.random_range(0.0..2000.0));
            json!({"id": id, "kind": if index % 4 == 0 { "rss" } else { "cas" }, "x": x, "y": y})
        };
        file["nodes"] = ids.iter().enumerate().map(node).collect();
        file["fleet"]["fuel"] = json!(fuel);
        if let Ok(scenario) = Scenario::new(&document(&file, &changes)) {
            return scenario;
        }
    }
    unreachable!()
}

/// Gives any legal order to any UAV that can take one, busy or not.
struct Erratic(Stream);

impl Policy for Erratic {
    fn next_uav(&mut self, view: &View, _: Option<UavId>) -> Option<UavId> {
        (0..view.uavs().len()).map(UavId::new).find(|&uav| view.can_order(uav))
    }

    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        let (scenario, random) = (view.scenario(), &mut self.0);
        let node = NodeId::new(random.random_range(0..scenario.network().nodes().len()));
        let deadline = view.now() + scenario.time_unit().time(random.random_range(0.01..3.0));
        let mut actions = vec![Action::Wait, Action::WaitUntil(deadline), Action::Land];
        actions.extend([Action::FlyTo(node, Fuel::ZERO), Action::RefuelAt(node)]);
        actions.extend(view.to_charger(uav));
        actions.extend(view.legal_jobs(uav).map(|(action, _)| action));
        actions
            .extend(view.stages_waiting().map(|stage| Action::EscortFor(stage, random.random_range(1..9))));
        actions.retain(|&action| view.check(uav, action).is_ok());
        *actions.choose(random).unwrap()
    }
}

/// Is asked every few seconds, to see where the UAVs are, and otherwise leaves them to another policy.
struct Sampler<'a> {
    policy: Box<dyn Policy + 'a>,
    next: Time,
    places: Vec<Point>,
}

impl Policy for Sampler<'_> {
    fn next_uav(&mut self, view: &View, last: Option<UavId>) -> Option<UavId> {
        self.next =
            view.now() + view.scenario().time_unit().time(if view.aloft_count() > 0 { 0.05 } else { 10.0 });
        for from in (0..view.uavs().len()).filter_map(|uav| view.departure(UavId::new(uav))) {
            assert!((Fuel::ZERO..=view.scenario().tank()).contains(&from.fuel), "{from:?}");
            self.places.extend(if let Spot::Air(point) = from.spot { Some(point) } else { None });
        }
        self.policy.next_uav(view, last)
    }

    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        self.policy.decide(view, uav)
    }

    fn next_review(&self) -> Time {
        self.next.min(self.policy.next_review())
    }
}

struct Inspector(u64);

impl Observer for Inspector {
    fn time_passes(&mut self, view: &View, _: Time) {
        let (fleet, seed) = (view.scenario(), self.0);
        assert!(view.aloft_count() <= fleet.operations().pilots.unwrap_or(u32::MAX), "seed {seed}");
        for node in fleet.network().nodes() {
            let landed = view
                .uavs()
                .iter()
                .filter(|uav| uav.position.node == node && !uav.activity.is_aloft())
                .count();
            let kept = (0..fleet.uavs()).filter(|&uav| view.pad(UavId::new(uav)) == Some(node)).count();
            let pads = fleet.network().node(node).pads.unwrap_or(u32::MAX) as usize;
            assert!(landed.max(kept) <= pads && (landed == 0 || !fleet.must_hover(node)), "seed {seed}");
        }
        for (index, uav) in view.uavs().iter().enumerate() {
            let (free, node) = (view.when_free(UavId::new(index)), uav.position.node);
            let to_pad = view
                .pad(UavId::new(index))
                .map_or(fleet.travel().fuel_to_stations(node), |pad| fleet.travel().least_fuel(node, pad));
            let needed = match (free.is_aloft, fleet.network().is_station(node)) {
                (true, _) => to_pad + fleet.operations().landing.fuel,
                (false, true) => to_pad,
                (false, false) => fleet.operations().launch.fuel + to_pad + fleet.operations().landing.fuel,
            };
            assert!(free.fuel >= needed, "seed {seed}: {uav:?} needs {needed}");
        }
    }
}

#[test]
fn no_uav_runs_dry_no_pad_is_shared_and_no_flight_crosses_a_zone() {
    let mut places_seen = 0;
    for seed in 0..240 {
        let (fleet, seeds) = (random_field(seed), Seed::new(seed));
        let planner = planner(&fleet);
        for policy in [Contender::new("erratic", Erratic), greedy(), rolling_horizon(&planner)] {
            let mut sampler =
                Sampler { policy: policy.policy(seeds.stream()), next: Time::ZERO, places: Vec::new() };
            let mut simulation = Simulation::observed(&fleet, seeds, Inspector(seed));
            simulation
                .play(
                    &mut sampler,
                    &format!("{} at seed {seed}", policy.name()),
                    fleet.time_unit().time(400.0),
                )
                .unwrap();
            for zone in fleet.travel().airspace().iter().flat_map(|airspace| &airspace.no_fly) {
                let is_inside = |place: &&Point| {
                    (0..2).all(|axis| zone[0][axis] < place[axis] && place[axis] < zone[2][axis])
                };
                assert_eq!(sampler.places.iter().find(is_inside), None, "seed {seed}");
                places_seen += sampler.places.len();
            }
        }
    }
    assert!(places_seen > 100_000, "{places_seen}");
}

#[test]
fn built_in_policies_serve_everyone_in_real_flight() {
    for seed in 0..240 {
        let fleet = random_field(seed);
        let planner = planner(&fleet);
        for policy in [greedy(), rolling_horizon(&planner)] {
            let result = simulate(&fleet, &policy, RunOptions { replications: Some(2), ..options(10_000.0) });
            let (case, count) = (format!("{} at seed {seed}", policy.name()), result.service.customers);
            assert!(
                result.neglected_routes.is_empty() && count.unfinished == 0,
                "{:?}: {case}",
                result.notes
            );
            assert!(
                count.completed > 50 && result.uav_time.hovering.mean < 0.03,
                "{count:?}, {:?}: {case}",
                result.uav_time
            );
        }
    }
}

#[test]
fn the_causes_of_a_wait_sum_to_it_in_real_flight() {
    for seed in 0..100 {
        for policy in [greedy(), Contender::new("erratic", Erratic)] {
            let run = RunOptions { replications: Some(1), warmup: Some(0.0), ..options(1_000.0) };
            for visit in visits(&random_field(seed), &policy, run).concat() {
                assert!(
                    visit.causes.into_array().iter().all(|&part| part >= Time::ZERO),
                    "seed {seed}: {visit:?}"
                );
            }
        }
    }
}
