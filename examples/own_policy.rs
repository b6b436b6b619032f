//! Plugs in a policy of your own, and measures it against `greedy` and the optimum.

use skyrelay::fleet::{Action, Contender, Evaluation, FleetMdp, Greedy, Policy, Scenario, UavId, View};
use skyrelay::{progress::Silent, report::Report};

/// Escorts whoever is here, heads for the nearest customer on a good tank, and otherwise refuels.
struct Cautious;

impl Policy for Cautious {
    fn decide(&mut self, view: &View, uav: UavId) -> Action {
        let (scenario, at) = (view.scenario(), view.uavs()[uav].position);
        if let Some((escort @ Action::Escort(_), _)) = view.legal_jobs(uav).next() {
            return escort;
        }
        let nearest = scenario.nearby(at.node).iter().find(|way| view.waiting_at(way.node) > 0);
        match nearest.map(|way| Action::Fly(way.first)) {
            Some(fly)
                if at.fuel.amount() > 0.7 * scenario.tank().amount() && view.check(uav, fly).is_ok() =>
            {
                fly
            }
            _ => scenario.towards_refuelling(at).unwrap_or(Action::Wait),
        }
    }
}

fn main() -> skyrelay::Result<()> {
    let scenario = Scenario::read("scenarios/line.json")?;
    let optimum = FleetMdp::new(&scenario)?.solve(Default::default(), &Silent)?.optimum();
    let policies =
        [Contender::new("cautious", |_| Cautious), Contender::new("greedy", |_| Greedy::default())];
    let comparison =
        Evaluation::new(&scenario, Default::default())?.with_optimum(optimum).compare(&policies)?;
    print!("{}", comparison.text());
    assert!(comparison.policies[0].gap.is_some_and(|gap| gap > 0.0), "no policy beats the optimum");
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
