//! Customers, and the queues in which they wait.

use std::collections::VecDeque;

use crate::engine::{ItemStream, Time};
use crate::fleet::model::demand::Stage;
use crate::fleet::model::ids::{NodeId, RouteId, StageId};
use crate::fleet::scenario::checked::Scenario;

/// Someone who has been let in.
#[derive(Debug, Clone)]
pub struct Customer {
    /// Their place in the order of arrivals, from 0, counting those who were turned away.
    pub number: u64,
    /// The walk that they asked for.
    pub route: RouteId,
    /// When they arrived.
    pub arrived: Time,
    /// When their present or latest wait began.
    pub waiting_since: Time,
    /// The wait before the first E-job, once that has begun.
    pub pickup_wait: Option<Time>,
    /// The sum of the later waits that are over.
    pub handoff_wait: Time,
    /// The source of their escort durations, which are thus the same under every policy.
    pub(super) durations: ItemStream,
    pub(super) pace: f64,
    /// A small number that nobody else in the system has, by which an observer can keep notes on them.
    pub slot: u32,
}

impl Customer {
    /// The factor on the time and fuel of their walk, which is known from their pickup on.
    #[inline]
    pub fn pace(&self) -> Option<f64> {
        self.pickup_wait.map(|_| self.pace)
    }

    /// All that someone who is waiting has waited by `now`.
    #[inline]
    pub fn waited(&self, now: Time) -> Time {
        self.pickup_wait.unwrap_or_default() + self.handoff_wait + (now - self.waiting_since)
    }

    /// Counts the present wait as over at `now`.
    #[inline]
    pub(crate) fn end_wait(&mut self, now: Time) {
        let wait = now - self.waiting_since;
        match self.pickup_wait {
            None => self.pickup_wait = Some(wait),
            Some(_) => self.handoff_wait += wait,
        }
    }
}

/// The waiting customers by stage, with counts by job and by node.
#[derive(Debug, Clone)]
pub(super) struct Queues {
    pub by_stage: Vec<VecDeque<Customer>>,
    pub by_job: Vec<u32>,
    pub by_node: Vec<u32>,
    /// For each node, its stages that have a customer.
    pub stages_at: Vec<Vec<StageId>>,
    /// The nodes that have a customer.
    pub nodes: Vec<NodeId>,
    place_in_nodes: Vec<u32>,
    pub total: u32,
    /// A ring of the stages that have a customer, in the order in which each was last served or began. Each entry
    /// has the one before and the one after, and the last entry stands for both ends.
    ring: Vec<[u32; 2]>,
    /// The tick at which each joined the ring.
    since: Vec<i64>,
}

impl Queues {
    pub fn new(scenario: &Scenario) -> Self {
        let nodes = scenario.network().nodes().len();
        let stages = scenario.demand().stages().len();
        let mut ring = vec![[0; 2]; stages + 1];
        ring[stages] = [stages as u32; 2];
        Self {
            ring,
            since: vec![0; stages],
            by_stage: vec![VecDeque::new(); stages],
            by_job: vec![0; scenario.network().jobs().len()],
            by_node: vec![0; nodes],
            stages_at: vec![Vec::new(); nodes],
            nodes: Vec::new(),
            place_in_nodes: vec![0; nodes],
            total: 0,
        }
    }

    /// Keeps each queue in order of arrival, even if one customer overtook another on the way.
    #[inline(always)]
    pub fn join(&mut self, id: StageId, stage: &Stage, customer: Customer) {
        let (queue, now) = (&mut self.by_stage[id], customer.waiting_since);
        match queue.back() {
            None => {
                self.stages_at[stage.node].push(id);
                queue.push_back(customer);
                self.link(id, now);
            }
            Some(last) if last.number < customer.number => queue.push_back(customer),
            Some(_) => queue.insert(queue.partition_point(|other| other.number < customer.number), customer),
        }
        if self.by_node[stage.node] == 0 {
            self.place_in_nodes[stage.node] = self.nodes.len() as u32;
            self.nodes.push(stage.node);
        }
        self.by_job[stage.job] += 1;
        self.by_node[stage.node] += 1;
        self.total += 1;
    }

    /// The stages that have a customer, the one that has gone unserved longest first.
    #[inline(always)]
    pub fn by_neglect(&self) -> impl Iterator<Item = StageId> {
        let ends = self.by_stage.len() as u32;
        let after = move |stage: &u32| Some(self.ring[*stage as usize][1]).filter(|&next| next != ends);
        std::iter::successors(after(&ends), after).map(|stage| StageId::new(stage as usize))
    }

    pub fn neglected_since(&self, id: StageId) -> Time {
        Time::from_ticks(self.since[id])
    }

    #[inline(always)]
    fn link(&mut self, id: StageId, now: Time) {
        self.since[id] = now.ticks();
        let (ends, own) = (self.by_stage.len(), id.index() as u32);
        let last = std::mem::replace(&mut self.ring[ends][0], own);
        (self.ring[last as usize][1], self.ring[id]) = (own, [last, ends as u32]);
    }

    /// The place in the queue at `id` of the customer with this number, if they are there.
    pub fn find(&self, id: StageId, number: u64) -> Option<usize> {
        self.by_stage[id].binary_search_by_key(&number, |customer| customer.number).ok()
    }

    #[inline(always)]
    pub fn take(&mut self, id: StageId, stage: &Stage, place: usize, now: Time) -> Option<Customer> {
        let queue = &mut self.by_stage[id];
        let customer = if place == 0 { queue.pop_front() } else { queue.remove(place) }?;
        let is_emptied = queue.is_empty();
        let [before, after] = self.ring[id];
        (self.ring[before as usize][1], self.ring[after as usize][0]) = (after, before);
        if is_emptied {
            let stages = &mut self.stages_at[stage.node];
            let place = stages.iter().position(|&other| other == id).expect("it had a customer");
            stages.swap_remove(place);
        } else {
            self.link(id, now);
        }
        self.by_job[stage.job] -= 1;
        self.by_node[stage.node] -= 1;
        self.total -= 1;
        if self.by_node[stage.node] == 0 {
            let place = self.place_in_nodes[stage.node];
            self.place_in_nodes[self.nodes[self.nodes.len() - 1]] = place;
            self.nodes.swap_remove(place as usize);
        }
        Some(customer)
    }
}
