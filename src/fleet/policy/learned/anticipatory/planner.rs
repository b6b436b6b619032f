//! Answers an event, real or supposed, with the jobs that raise the value most.

use super::entity::Entity;
use super::field::Field;
use super::network::ValueNetwork;
use crate::fleet::model::ids::{NodeId, StageId, UavId};
use crate::fleet::scenario::action::{Action, Position, Transition};
use crate::fleet::simulation::view::View;

/// From this size on, a fleet leans towards escorts by the whole bonus, and weighs no flight beside a good
/// escort. In such a fleet, waiting one more event costs so little that a small error could leave a customer
/// standing. In a smaller one the values are exact enough for a leaning to do harm.
const LARGE_FLEET: usize = 10;
/// In rewards of a typical leg.
const ESCORT_BONUS: f32 = 0.1;
const GOOD_ESCORT: f32 = -0.05;
/// A UAV whose best job has less appeal is not weighed again after another has started.
const WORTH_ANOTHER_LOOK: f32 = -0.02;

/// How many of the nearest nodes, and of the idle UAVs there, are asked about an occasion.
#[derive(Debug, Clone, Copy)]
struct Reach {
    nodes: usize,
    uavs: usize,
}

const FOR_A_CUSTOMER: Reach = Reach { nodes: usize::MAX, uavs: 3 };
const FOR_RELIEF: Reach = Reach { nodes: 1, uavs: 3 };
const AFTER_A_JOB: Reach = Reach { nodes: 16, uavs: 2 };

/// What happened, or might: a UAV fell idle, a customer began to wait, or both.
#[derive(Debug, Clone, Copy)]
pub(super) struct Occasion {
    pub node: NodeId,
    pub freed: Option<UavId>,
    pub customer: Option<StageId>,
}

/// One thing that an idle UAV could do.
#[derive(Debug, Clone, Copy)]
pub(super) struct Choice {
    pub action: Action,
    entity: Entity,
    /// The value once it has started.
    value: f64,
    /// Its gain over waiting, with the job's reward and a leaning towards escorts.
    pub appeal: f32,
}

/// Keeps the field of a state, and plans on it. The view stays as it is, so a plan can be taken back.
#[derive(Debug, Clone, Default)]
pub(super) struct Planner {
    pub field: Field,
    /// The answers so far.
    pub plan: Vec<(UavId, Action)>,
    /// A customer who is in the field and not in the view.
    supposed: Option<StageId>,
    /// Whether a UAV that the view has in the air is supposed to have landed.
    has_landed: bool,
    /// Each entity that was put or taken since the plan began.
    journal: Vec<(Entity, bool)>,
    /// The field's value, if it is known.
    value: Option<f64>,
    candidates: Vec<(UavId, f32)>,
    /// The share by which each tick of a customer's wait raises the bonus for escorting them.
    pub urgency: f32,
}

impl Planner {
    /// Begins a plan on the field as it is.
    #[inline]
    pub fn begin(&mut self) {
        self.plan.clear();
        self.journal.clear();
        self.value = None;
    }

    #[inline(always)]
    fn change(&mut self, entity: Entity, adds: bool) {
        self.value = None;
        self.journal.push((entity, adds));
        self.field.change(entity, adds);
    }

    /// Brings the end of `uav`'s job into the field.
    #[inline]
    pub fn finish(&mut self, network: &ValueNetwork, view: &View, uav: UavId, job: Action) -> Occasion {
        let (at, customer) = (view.uavs()[uav].position, view.scenario().stage_after(job));
        self.change(network.encoder.uav(view.scenario(), job, view.uavs()[uav].fuel_before, at), false);
        customer.into_iter().for_each(|stage| self.change(network.encoder.customer(stage), true));
        self.change(network.encoder.idle(at), true);
        Occasion { node: at.node, freed: Some(uav), customer }
    }

    /// Brings a new customer into the field.
    #[inline]
    pub fn arrive(&mut self, network: &ValueNetwork, stage: StageId) -> Occasion {
        let customer = network.encoder.customer(stage);
        self.change(customer, true);
        Occasion { node: customer.node, freed: None, customer: Some(stage) }
    }

    /// Takes a customer who has given up out of the field.
    pub fn leave(&mut self, network: &ValueNetwork, stage: StageId) -> Occasion {
        let customer = network.encoder.customer(stage);
        self.change(customer, false);
        Occasion { node: customer.node, freed: None, customer: None }
    }

    /// Answers an event that is not in the view, and takes back both. Gives the value that the answer
    /// reached, with the rewards of the escorts that it started.
    pub fn suppose(&mut self, network: &ValueNetwork, view: &View, occasion: Occasion) -> f64 {
        self.supposed = occasion.customer;
        let was_flying = occasion.freed.is_some_and(|uav| view.uavs()[uav].action.is_flight());
        self.has_landed = was_flying && !view.scenario().must_hover(occasion.node);
        self.answer(network, view, occasion);
        let mut value = self.value(network);
        while let Some((entity, added)) = self.journal.pop() {
            self.field.change(entity, !added);
        }
        for (_, action) in self.plan.drain(..) {
            if let Action::Escort(stage) = action {
                value += f64::from(network.encoder.reward(stage));
            }
        }
        (self.supposed, self.has_landed) = (None, false);
        value
    }

    #[inline(always)]
    fn value(&mut self, network: &ValueNetwork) -> f64 {
        *self.value.get_or_insert_with(|| self.field.value(network))
    }

    /// Starts the best job of the UAVs near, again and again while it has appeal. A UAV that has just
    /// finished goes first, with those that could relieve it.
    pub fn answer(&mut self, network: &ValueNetwork, view: &View, occasion: Occasion) {
        if let Some(uav) = occasion.freed {
            self.enlist(network, view, uav);
            if occasion.customer.is_some() {
                self.call(network, view, occasion, FOR_RELIEF);
            }
            self.start_best(network, view);
        }
        match occasion.customer {
            Some(stage) if self.waiting(view, stage) == 0 => return,
            Some(_) => self.call(network, view, occasion, FOR_A_CUSTOMER),
            None => self.call(network, view, occasion, AFTER_A_JOB),
        }
        self.start_best(network, view);
    }

    /// Lets one idle UAV start a job, if any has appeal.
    pub fn consider(&mut self, network: &ValueNetwork, view: &View, uav: UavId) {
        self.enlist(network, view, uav);
        self.start_best(network, view);
    }

    /// Lists `uav` unless it has answered. One that would have to hover starts its best job instead, since the
    /// field cannot follow a tank that drains.
    #[inline(always)]
    fn enlist(&mut self, network: &ValueNetwork, view: &View, uav: UavId) {
        let at = view.uavs()[uav].position;
        if self.has_answered(uav) {
            return;
        }
        if !view.scenario().must_hover(at.node) {
            return self.candidates.push((uav, 0.0));
        }
        let mut best: Option<Choice> = None;
        self.weigh_jobs(network, view, at, true, |choice| {
            best = best.filter(|best| best.appeal >= choice.appeal).or(Some(choice));
        });
        let best = best.expect("a UAV can always fly towards a station");
        self.start(network, view, uav, best.action, best.entity);
    }

    /// How many more UAVs the plan leaves room for in the air.
    #[inline(always)]
    pub fn free_pilots(&self, view: &View) -> u32 {
        let takes_off = |&&(uav, action): &&(UavId, Action)| {
            action.is_flight() && !view.scenario().must_hover(view.uavs()[uav].position.node)
        };
        let left =
            |free| free + u32::from(self.has_landed) - self.plan.iter().filter(takes_off).count() as u32;
        view.free_pilots().map_or(u32::MAX, left)
    }

    #[inline(always)]
    pub fn has_answered(&self, uav: UavId) -> bool {
        self.plan.iter().any(|&(other, _)| other == uav)
    }

    /// Lists the nearest idle UAVs that have not answered. At one node, a few more are listed for a choice.
    #[inline(always)]
    fn call(&mut self, network: &ValueNetwork, view: &View, occasion: Occasion, reach: Reach) {
        let mut wanted = reach.uavs.min(view.idle_count() as usize);
        for &node in network.encoder.sites[occasion.node].earshot.iter().take(reach.nodes) {
            if wanted == 0 {
                return;
            }
            if self.field.has_idle(node) {
                let is_free = |&&uav: &&UavId| {
                    view.uavs()[uav].is_idle()
                        && Some(uav) != occasion.freed
                        && self.plan.iter().all(|&(other, _)| other != uav)
                };
                let listed = self.candidates.len();
                self.candidates.extend(
                    view.uavs_at(node).iter().filter(is_free).take(reach.uavs + 1).map(|&uav| (uav, 0.0)),
                );
                wanted = wanted.saturating_sub(self.candidates.len() - listed);
            }
        }
    }

    /// Starts candidates, best first, and clears their list.
    fn start_best(&mut self, network: &ValueNetwork, view: &View) {
        while !self.candidates.is_empty() {
            let mut best: Option<(usize, Choice)> = None;
            for index in 0..self.candidates.len() {
                let mut most = f32::NEG_INFINITY;
                self.weigh_jobs(
                    network,
                    view,
                    view.uavs()[self.candidates[index].0].position,
                    false,
                    |choice| {
                        most = most.max(choice.appeal);
                        if choice.appeal > best.map_or(0.0, |(_, best)| best.appeal) {
                            best = Some((index, choice));
                        }
                    },
                );
                self.candidates[index].1 = most;
            }
            let Some((index, choice)) = best else { break };
            let (uav, _) = self.candidates.remove(index);
            self.start(network, view, uav, choice.action, choice.entity);
            self.value = Some(choice.value);
            self.candidates.retain(|&(_, appeal)| appeal > WORTH_ANOTHER_LOOK);
        }
        self.candidates.clear();
    }

    /// Adds a legal answer to the plan.
    pub fn order(&mut self, network: &ValueNetwork, view: &View, uav: UavId, action: Action) {
        let at = view.uavs()[uav].position;
        let step = view.scenario().transition(at, action).expect("the action is legal");
        self.start(
            network,
            view,
            uav,
            action,
            network.encoder.uav(view.scenario(), action, at.fuel, step.end),
        );
    }

    #[inline(always)]
    fn start(&mut self, network: &ValueNetwork, view: &View, uav: UavId, action: Action, busy: Entity) {
        self.change(network.encoder.idle(view.uavs()[uav].position), false);
        if let Action::Escort(stage) = action {
            self.change(network.encoder.customer(stage), false);
        }
        self.change(busy, true);
        self.plan.push((uav, action));
    }

    /// How many customers at `stage` the plan leaves waiting.
    #[inline(always)]
    pub fn waiting(&self, view: &View, stage: StageId) -> usize {
        let taken = self.plan.iter().filter(|&&(_, action)| action == Action::Escort(stage)).count();
        view.queue(stage).len() + usize::from(self.supposed == Some(stage)) - taken
    }

    /// Weighs the jobs of an idle UAV at `at`. Unless `all` are wanted, flights give way to a good escort.
    #[inline]
    pub fn weigh_jobs(
        &mut self,
        network: &ValueNetwork,
        view: &View,
        at: Position,
        all: bool,
        mut hear: impl FnMut(Choice),
    ) {
        let (scenario, encoder, idle) = (view.scenario(), &network.encoder, network.encoder.idle(at));
        let resting = self.value(network);
        let has_pilot = self.free_pilots(view) > 0 || scenario.must_hover(at.node);
        self.field.change(idle, false);
        let is_new_here =
            |&stage: &StageId| encoder.customer(stage).node == at.node && view.queue(stage).is_empty();
        let bonus = ESCORT_BONUS / LARGE_FLEET as f32 * view.uavs().len().min(LARGE_FLEET) as f32;
        let mut has_good_escort = false;
        for stage in view.stages_waiting_at(at.node).iter().copied().chain(self.supposed.filter(is_new_here))
        {
            let action = Action::Escort(stage);
            let Some(step) =
                scenario.transition(at, action).ok().filter(|_| has_pilot && self.waiting(view, stage) > 0)
            else {
                continue;
            };
            let (customer, entity) =
                (encoder.customer(stage), encoder.uav(scenario, action, at.fuel, step.end));
            self.field.change(customer, false);
            let value = self.field.value_with(network, &entity);
            self.field.change(customer, true);
            let gain = (value - resting) as f32 + encoder.reward(stage);
            let waited = view.queue(stage).front().map_or(0, |first| first.waited(view.now()).ticks());
            hear(Choice {
                action,
                entity,
                value,
                appeal: gain + bonus * (1.0 + self.urgency * waited as f32),
            });
            has_good_escort |= gain > GOOD_ESCORT;
        }
        let mut weigh = |(action, step): (Action, Transition)| {
            let entity = encoder.uav(scenario, action, at.fuel, step.end);
            let value = self.field.value_with(network, &entity);
            hear(Choice { action, entity, value, appeal: (value - resting) as f32 });
        };
        if has_pilot && (all || !has_good_escort || view.uavs().len() < LARGE_FLEET) {
            scenario.moves(at).for_each(weigh);
        } else if let Ok(step) = scenario.transition(at, Action::Refuel) {
            weigh((Action::Refuel, step));
        }
        self.field.change(idle, true);
    }
}
