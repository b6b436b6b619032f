//! The textbook grid, and fleets whose optima are known.

use skyrelay::engine::{Seed, Time};
use skyrelay::fleet::{FleetMdp, Policy, Simulation};
use skyrelay::grid::Grid;
use skyrelay::mdp::{Criterion, Stopping};
use skyrelay::progress::Silent;
use skyrelay::stats::Estimate;

use super::{METHODS, assert_values};
use crate::support::command::Workspace;
use crate::support::fleet::shipped;
use crate::support::grid::{DISCOUNTED, TOTAL};
use crate::support::{assert_agrees, assert_mentions, document, shipped_json};

fn grid(changes: &str) -> Grid {
    Grid::new(&document(&shipped_json("grid"), changes)).unwrap()
}

#[test]
fn both_methods_give_the_grid_its_values_and_actions() {
    for (changes, values, actions) in [
        ("", TOTAL, "up up right left right left up right left"),
        ("discount=0.9 restart=true", DISCOUNTED, "up up right right right up up right left"),
    ] {
        let grid = grid(changes);
        for optimal in assert_values(grid.mdp(), &values, 1e-6) {
            let names: Vec<_> =
                optimal.policy[..9].iter().map(|action| grid.mdp().action_name(action.unwrap())).collect();
            assert_eq!(names.join(" "), actions);
        }
    }
}

#[test]
fn the_fixed_plan_reaches_the_good_exit_with_the_textbook_chance() {
    let grid = grid("");
    let mdp = grid.mdp();
    let mut chances = vec![0.0; mdp.states()];
    chances[mdp.start()] = 1.0;
    for step in ["up", "up", "right", "right", "right"] {
        let mut next = vec![0.0; mdp.states()];
        for (state, &chance) in chances.iter().enumerate() {
            let action = mdp.actions(state).find(|&action| mdp.action_name(action) == step);
            let (states, shares) = action.map_or((&[][..], &[][..]), |action| mdp.outcomes(action));
            states.iter().zip(shares).for_each(|(&to, share)| next[to as usize] += chance * share);
            next[state] += if action.is_none() { chance } else { 0.0 };
        }
        chances = next;
    }
    assert!((chances[10] - 0.32776_f64).abs() < 1e-12);
}

#[test]
fn a_grid_is_printed_as_a_grid() {
    let text = Workspace::with(&["grid"]).run("solve grid.json");
    let top = text.lines().find(|line| line.contains("0.811558")).unwrap();
    assert_mentions(top, &["0.811558 →", "0.867808 →", "0.917808 →", "1.000000"]);
}

#[test]
fn both_methods_give_a_fleet_the_same_gain() {
    for (name, known) in [("line", 0.271_859_06), ("star", 0.367_261_55)] {
        let mdp = FleetMdp::new(&shipped(name, "")).unwrap();
        for method in METHODS {
            let table = mdp.solve_for(
                Criterion::Average,
                Some(method),
                Stopping::new(Some(1e-6), None).unwrap(),
                &Silent,
            );
            let gain = table.unwrap().solution().gain;
            assert!(
                gain.low - 5e-9 <= known && known <= gain.high + 5e-9 && gain.width() < 4e-7,
                "{method}: {gain:?}"
            );
        }
    }
}

#[test]
fn a_discounted_fleet_earns_its_value_in_the_simulator() {
    const EPISODES: u32 = 4000;
    let (scenario, discount) = (shipped("line", "fleet.uavs=1"), 0.95_f64);
    for method in METHODS {
        let mdp = FleetMdp::new(&scenario).unwrap();
        let table = mdp
            .solve_for(Criterion::Discounted(discount), Some(method), Stopping::default(), &Silent)
            .unwrap();
        let earned = (0..EPISODES).map(|episode| {
            let (mut simulation, mut policy, mut sum) =
                (Simulation::new(&scenario, Seed::new(episode.into())), table.policy(), 0.0);
            while simulation.view().now() < Time::from_ticks(300 * 60_000_000) {
                let step = simulation.advance().unwrap();
                sum += step.reward * discount.powf(scenario.time_unit().amount(simulation.view().now()));
                simulation.apply(step.uav, policy.decide(simulation.view(), step.uav)).unwrap();
            }
            sum
        });
        let value = table.solution().value().unwrap();
        assert_agrees(Estimate::of(earned).unwrap(), EPISODES, value.middle(), value.width());
        assert_eq!(table.optimum(), None);
    }
}
