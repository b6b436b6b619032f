//! Explanations against the solver and the simulator, and where a fleet's time goes.

use skyrelay::engine::Seed;
use skyrelay::fleet::{Plan, Scenario, Situation, explain_choices, find_losses};
use skyrelay::progress::Silent;

use crate::support::command::Workspace;
use crate::support::fleet::{REPLICATIONS, greedy, mdp, options, queue, scenario, shipped, simulate, solve};
use crate::support::random_fleet::random_fleet;
use crate::support::{assert_mentions, noise, refusal};

fn situation(uavs: &str, customers: &str) -> Situation {
    let words = |text: &str| text.split_whitespace().map(String::from).collect();
    Situation { uavs: words(uavs), customers: words(customers) }
}

#[test]
fn losses_add_up_to_the_distance_from_the_optimum() {
    for scenario in (0..4).map(|seed| scenario(&random_fleet(seed), "")).chain([shipped("star", "")]) {
        let (table, plan) = (solve(&scenario), Plan::new(&scenario, options(5_000.0)).unwrap());
        let losses = find_losses(&scenario, &plan, (&greedy(), &table), &Silent).unwrap();
        let (rate, optimum) =
            (simulate(&scenario, &greedy(), options(100_000.0)).reward_rate, table.optimum().unwrap());
        let slack = noise(rate, REPLICATIONS) + noise(losses.total, REPLICATIONS) + optimum.width();
        assert!(
            (optimum.middle() - rate.mean - losses.total.mean).abs() <= slack,
            "{optimum:?} {rate:?} {losses:?}"
        );
        let own = find_losses(&scenario, &plan, (&mdp(&table), &table), &Silent).unwrap();
        assert!(own.total.mean <= optimum.width(), "{own:?}");
    }
}

#[test]
fn the_costliest_case_can_be_explained_and_shows_the_loss() {
    let star = shipped("star", "");
    let (table, plan) = (solve(&star), Plan::new(&star, options(2_000.0)).unwrap());
    for kind in find_losses(&star, &plan, (&greedy(), &table), &Silent).unwrap().kinds {
        let simulation = kind.costliest.arrange(&star, Seed::new(1)).unwrap();
        for (uav, text) in simulation.view().uavs().iter().zip(&kind.costliest.uavs) {
            let parts: Vec<_> = text.split(':').collect();
            assert_eq!(uav.is_idle(), parts.len() == 2, "{text}");
            assert!(parts.contains(&star.network().node(uav.position.node).id.as_str()), "{text}");
            let fuel = if uav.is_idle() { uav.position.fuel } else { uav.fuel_before };
            assert_eq!(fuel.to_string(), parts[1], "{text}");
        }
        for decision in explain_choices(simulation, 2, &mdp(&table), Some(&table)).unwrap() {
            let taken = decision.alternatives.iter().find(|choice| choice.action == decision.action).unwrap();
            assert!(taken.optimal_value.unwrap() > -1e-3, "{decision:?}");
        }
    }
}

#[test]
fn a_state_that_cannot_be_is_refused_with_the_cause() {
    let line: Scenario = shipped("line", "");
    for (uavs, customers, cause) in [
        ("A", "", "NODE:FUEL"),
        ("Z:3", "", "node"),
        ("A:99", "", "to 9"),
        ("A:5:refuel", "", "not an RSS"),
        ("A:5:fly:B", "", "no section"),
        ("A:5 A:5 A:5", "", "the fleet has 2"),
        ("A:5", "A:B", "A:H:B"),
        ("A:5", "H:B H:B H:B H:B", "limits.customers"),
    ] {
        assert_mentions(
            &refusal(situation(uavs, customers).arrange(&line, Seed::new(1)).map(drop)),
            &[cause],
        );
    }
}

#[test]
fn learned_policies_give_their_own_values() {
    let workspace = Workspace::with(&["star"]);
    for (method, steps) in [("anticipatory", "1e5"), ("q-learning", "2e6"), ("linear", "2e6")] {
        workspace.run(&format!("train star.json --method {method} --steps {steps} -o learned"));
        let explained =
            workspace.json("explain star.json --policy learned --uav A:7 --uav R2:0:refuel --customer A:H:B");
        let choices = explained["decisions"][0]["alternatives"].as_array().unwrap();
        assert!(choices.iter().any(|choice| choice["value"] == 0.0), "{explained}");
        assert!(choices.iter().all(|choice| choice["optimal_value"].is_number()));
    }
}

#[test]
fn time_is_accounted_for_as_in_an_m_m_1_queue() {
    let result = simulate(&queue(0.6, ""), &greedy(), options(20_000.0));
    let time = result.uav_time;
    assert!((time.escorting.mean - 0.6).abs() < noise(time.escorting, REPLICATIONS));
    assert!(
        (time.escorting.mean + time.flying.mean + time.refuelling.mean + time.idle.mean - 1.0).abs() < 1e-9
    );
    assert!((result.nodes[0].customers_waiting - result.customers_waiting.mean).abs() < 1e-9);
    assert_eq!(result.nodes[1].customers_waiting, 0.0);
}
