//! The features of a whole state, against which `linear` measures what an action brings.

use super::environment::FleetEnvironment;
use super::features::{COUNT, Features};
use crate::fleet::scenario::action::Action;
use crate::mdp::learning::FeaturedEnvironment;

const STATE_COUNT: usize = 14;

impl FeaturedEnvironment<COUNT, STATE_COUNT> for FleetEnvironment<'_, Features<'_>> {
    fn options(&self) -> &[[f64; COUNT]] {
        &self.perception.rows
    }

    /// Sums over the fleet and its customers. They only take noise out of the fit, and no policy uses them.
    fn state(&self) -> [f64; STATE_COUNT] {
        let (view, scales) = (self.simulation.view(), self.perception.scales);
        let (scenario, size) = (view.scenario(), view.uavs().len() as f64);
        let [
            mut reward,
            mut time,
            mut fuel,
            mut fuel_squares,
            mut homeward,
            mut flying,
            mut refuelling,
            mut handoffs,
        ] = [0.0; 8];
        for uav in view.uavs() {
            let level = uav.position.fuel.amount() / scenario.tank().amount();
            (fuel, fuel_squares) = (fuel + level, fuel_squares + level * level);
            homeward += scenario.fuel_to_station(uav.position.node).amount() / scenario.tank().amount();
            match uav.action {
                Action::Escort(stage) => {
                    (reward, time) = (reward + scales.remaining[stage].0, time + scales.remaining[stage].1);
                    handoffs += f64::from(
                        view.scenario()
                            .stage_after(uav.action)
                            .is_some_and(|next| scenario.fuel_to_finish(next) > uav.position.fuel),
                    );
                }
                Action::Fly(_) => flying += 1.0,
                Action::Refuel => refuelling += 1.0,
                _ => {}
            }
        }
        for stage in view.stages_waiting() {
            let length = view.queue(stage).len() as f64;
            (reward, time) =
                (reward + length * scales.remaining[stage].0, time + length * scales.remaining[stage].1);
        }
        let (waiting, in_system) = (f64::from(view.waiting()), f64::from(view.in_system()));
        let squares =
            [waiting * waiting, in_system * in_system, in_system * refuelling].map(|square| square / size);
        [
            1.0,
            waiting,
            in_system,
            squares[0],
            squares[1],
            squares[2],
            reward,
            time,
            fuel,
            fuel_squares,
            homeward,
            flying,
            refuelling,
            handoffs,
        ]
    }
}
