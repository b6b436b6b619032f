//! Random small fleets, and a policy that does anything legal.

use rand::RngExt;
use serde_json::{Value, json};
use skyrelay::engine::{Seed, Stream};
use skyrelay::fleet::{Action, Policy, Scenario, UavId, View};

/// A valid scenario file whose MDP is exact and small, with a tank that is only just large enough.
///
/// Some jobs take no fuel, routes may revisit nodes, and a customer may be several stations away.
pub fn random_fleet(seed: u64) -> Value {
    let random = &mut Seed::new(seed).named("fleet").stream();
    let count = random.random_range(2..=5_usize);
    let id = |node: usize| format!("N{node}");
    let nodes: Vec<Value> = (0..count)
        .map(|node| {
            let kind = if node == 0 || random.random_bool(0.3) { "rss" } else { "cas" };
            json!({"id": id(node), "kind": kind})
        })
        .collect();

    let (mut sections, mut walkable) = (Vec::new(), vec![Vec::new(); count]);
    for to in 1..count {
        let parent = random.random_range(0..to);
        for from in 0..to {
            if from != parent && random.random_bool(0.75) {
                continue;
            }
            let mut section = json!({
                "from": id(from), "to": id(to),
                "fly": random.random_range(0.3..2.0), "fly_fuel": random.random_range(0..=2),
            });
            if to == 1 || random.random_bool(0.7) {
                section["escort"] = json!(random.random_range(1.0..3.0));
                section["escort_fuel"] = json!(random.random_range(0..=3));
                section["reward"] = json!(random.random_range(1..=3));
                walkable[from].push(to);
                walkable[to].push(from);
            }
            sections.push(section);
        }
    }

    let starts: Vec<usize> = (0..count).filter(|&node| !walkable[node].is_empty()).collect();
    let routes: Vec<Value> = (0..random.random_range(1..=3))
        .map(|_| {
            let mut node = pick(&starts, random);
            let mut path = vec![id(node)];
            for _ in 0..random.random_range(1..=3) {
                node = pick(&walkable[node], random);
                path.push(id(node));
            }
            json!({"path": path, "rate": random.random_range(0.03..0.15)})
        })
        .collect();

    let mut file = json!({
        "version": 1, "kind": "fleet", "nodes": nodes, "sections": sections, "routes": routes,
        "fleet": {"uavs": random.random_range(1..=2), "refuel": random.random_range(0.5..4.0)},
        "limits": {"customers": random.random_range(1..=3), "queue": random.random_range(1..=3)},
        "objective": {"waiting_cost": pick(&[0.0, 0.0, 0.02], random)},
    });
    for fuel in random.random_range(1..=5)..30 {
        file["fleet"]["fuel"] = json!(fuel);
        let scenario = Scenario::new(&super::document(&file, ""));
        if scenario.is_ok_and(|scenario| scenario.travel().station_groups().len() == 1) {
            return file;
        }
    }
    panic!("no tank suits {file}")
}

/// Changes that give a random fleet some of what a real service has. Every 32 seeds have each combination.
pub fn random_operations(seed: u64) -> String {
    let all = [
        "patience.mean=40",
        "fleet.chargers=1 fleet.refuel_per_fuel=0.3",
        "nodes.*.landing=false fleet.hover_fuel=0.7",
        "fleet.pilots=1",
        r#"hourly={"0":3,"1":9,"13":8,"23":4}"#,
    ];
    let chosen =
        all.into_iter().enumerate().filter(|(bit, _)| seed >> bit & 1 == 1).map(|(_, change)| change);
    chosen.collect::<Vec<_>>().join(" ")
}

fn pick<T: Copy>(items: &[T], random: &mut Stream) -> T {
    items[random.random_range(0..items.len())]
}

/// Takes any legal action, waits with a deadline among them.
pub struct RandomPolicy(pub Stream);

impl Policy for RandomPolicy {
    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        let deadline = view.now() + view.scenario().time_unit().time(self.0.random_range(0.01..3.0));
        let jobs = view.legal_jobs(uav).map(|(action, _)| action);
        let actions: Vec<Action> = jobs.chain([Action::Wait, Action::WaitUntil(deadline)]).collect();
        pick(&actions, &mut self.0)
    }
}
