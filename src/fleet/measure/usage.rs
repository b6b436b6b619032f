//! Where the time of UAVs and of waiting customers goes.

use serde::{Deserialize, Serialize};

use crate::engine::Time;
use crate::fleet::model::ids::{NodeId, StageId, UavId};
use crate::fleet::scenario::checked::Scenario;
use crate::fleet::simulation::observer::Observer;
use crate::fleet::simulation::queues::Customer;
use crate::fleet::simulation::uav::Activity;
use crate::fleet::simulation::view::View;

/// Sums of time, in ticks, and the use of pads.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Usage {
    /// Of all UAVs, by [`Activity`].
    pub activities: [f64; 6],
    /// Of the customers who waited at each node.
    pub waits: Vec<f64>,
    /// The most UAVs that were on the ground at each node at once.
    pub most_on_the_ground: Vec<u32>,
    #[serde(skip)]
    on_the_ground: Vec<u32>,
}

impl Usage {
    pub fn new(scenario: &Scenario) -> Self {
        let nodes = scenario.network().nodes().len();
        let mut on_the_ground = vec![0; nodes];
        (0..scenario.uavs()).for_each(|uav| on_the_ground[scenario.start(UavId::new(uav)).node] += 1);
        Self {
            activities: [0.0; 6],
            waits: vec![0.0; nodes],
            most_on_the_ground: on_the_ground.clone(),
            on_the_ground,
        }
    }

    /// Forgets all that came before `time`, which must lie between the present and the next event.
    pub fn restart(&mut self, view: &View, time: Time) {
        self.activities.iter_mut().chain(&mut self.waits).for_each(|sum| *sum = 0.0);
        self.most_on_the_ground.clone_from(&self.on_the_ground);
        self.add_what_is_under_way(view, time, -1.0);
    }

    /// The sums up to such a `time`.
    pub fn until(&self, view: &View, time: Time) -> Self {
        let mut usage = self.clone();
        usage.add_what_is_under_way(view, time, 1.0);
        usage
            .most_on_the_ground
            .iter_mut()
            .zip(&self.on_the_ground)
            .for_each(|(most, &now)| *most = now.max(*most));
        usage
    }

    fn add_what_is_under_way(&mut self, view: &View, time: Time, sign: f64) {
        for uav in view.uavs() {
            self.activities[uav.activity as usize] += sign * (time - uav.since).ticks() as f64;
        }
        for stage in view.stages_waiting() {
            let waited =
                view.queue(stage).iter().map(|customer| (time - customer.waiting_since).ticks() as f64);
            self.waits[node(view, stage)] += sign * waited.sum::<f64>();
        }
    }
}

#[inline(always)]
fn node(view: &View, stage: StageId) -> NodeId {
    view.scenario().demand().stages()[stage].node
}

impl Observer for Usage {
    #[inline(always)]
    fn activity_ends(&mut self, view: &View, uav: UavId) {
        let uav = &view.uavs()[uav];
        self.activities[uav.activity as usize] += (view.now() - uav.since).ticks() as f64;
        if !uav.activity.is_aloft() {
            // One that ends a flight at a station and goes straight on has used no pad.
            let count = &mut self.on_the_ground[uav.position.node];
            if uav.since < view.now() {
                self.most_on_the_ground[uav.position.node] =
                    self.most_on_the_ground[uav.position.node].max(*count);
            }
            *count -= 1;
        }
    }

    #[inline(always)]
    fn activity_begins(&mut self, view: &View, uav: UavId) {
        let uav = &view.uavs()[uav];
        self.on_the_ground[uav.position.node] += u32::from(!uav.activity.is_aloft());
    }

    #[inline(always)]
    fn wait_ends(&mut self, view: &View, customer: &Customer, stage: StageId, escort: Option<(UavId, Time)>) {
        let launch = escort.map_or(0.0, |(_, launch)| launch.ticks() as f64);
        self.waits[node(view, stage)] += (view.now() - customer.waiting_since).ticks() as f64 + launch;
        self.activities[Activity::Escorting as usize] -= launch;
        self.activities[Activity::Flying as usize] += launch;
    }
}
