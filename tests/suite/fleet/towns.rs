//! Generated towns, and customers placed in them.

use skyrelay::engine::Seed;
use skyrelay::fleet::{Greedy, Policy, RouteId, Scenario, Simulation, Town, TownOptions};

use crate::support::fleet::{planner, play, town, town_file};
use crate::support::{assert_mentions, refusal};

#[test]
fn a_town_has_the_nodes_asked_for_and_linked_stations() {
    for nodes in 5..150 {
        let town = town(nodes, 3, "");
        assert_eq!(town.network().nodes().len(), nodes as usize);
        assert_eq!(town.travel().station_groups().len(), 1);
    }
}

#[test]
fn the_same_options_give_the_same_bytes() {
    let options = TownOptions::new(80, 15);
    assert_eq!(town_file(options), town_file(options));
}

#[test]
fn an_option_out_of_range_is_named() {
    assert_mentions(&refusal(Town::new(&TownOptions::new(4, 1))), &["--nodes", "from 5"]);
}

fn assert_drains(scenario: &Scenario, mut policy: impl Policy) {
    let (mut simulation, route) = (Simulation::new(scenario, Seed::new(1)), RouteId::new(0));
    let last_stage = scenario.demand().walk(scenario.demand().routes()[route].stage).last().unwrap();
    (0..5).for_each(|_| simulation.place(route, last_stage));
    assert_eq!(simulation.view().queue(last_stage).len(), 5);
    play(&mut simulation, &mut policy, scenario.time_unit().time(10_000.0));
    assert_eq!(simulation.view().in_system(), 0);
}

#[test]
fn customers_placed_beyond_the_limit_are_served() {
    let town = town(30, 2, "demand_scale=0");
    assert_drains(&town, Greedy::default());
    assert_drains(&town, planner(&town).policy());
}
