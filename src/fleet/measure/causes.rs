//! Why customers wait.
//!
//! A wait ends with some UAV's *run-up*: its unbroken run of flights and refuelling up to the pickup. That part of
//! the wait is put down to what the UAV was doing. The part before is put down to the state of the whole fleet.

use serde::{Deserialize, Serialize};

use crate::engine::Time;
use crate::fleet::model::ids::{NodeId, StageId, UavId};
use crate::fleet::scenario::action::Action;
use crate::fleet::simulation::observer::Observer;
use crate::fleet::simulation::queues::Customer;
use crate::fleet::simulation::uav::Activity;
use crate::fleet::simulation::view::View;

/// Something for each cause of waiting.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ByCause<T> {
    /// The UAV was flying to the customer.
    pub on_its_way: T,
    /// There was no idle UAV for them. This is the share of the others that were escorting or flying.
    pub all_busy: T,
    /// The UAV was refuelling, or flying to refuel; or none was idle, and this share of the others was charging.
    pub short_of_fuel: T,
    /// The same for the queue at a charger.
    pub charger_queue: T,
    /// A UAV stood idle, and every pilot was taken.
    pub no_pilot: T,
    /// A UAV was idle and free to fly, and the policy left it so.
    pub policy_choice: T,
}

impl<T> ByCause<T> {
    /// The fields' names, in order.
    pub const KEYS: [&'static str; 6] =
        ["on_its_way", "all_busy", "short_of_fuel", "charger_queue", "no_pilot", "policy_choice"];

    /// The fields, in order.
    #[inline]
    pub fn into_array(self) -> [T; 6] {
        [
            self.on_its_way,
            self.all_busy,
            self.short_of_fuel,
            self.charger_queue,
            self.no_pilot,
            self.policy_choice,
        ]
    }
}

impl<T> From<[T; 6]> for ByCause<T> {
    fn from([on_its_way, all_busy, short_of_fuel, charger_queue, no_pilot, policy_choice]: [T; 6]) -> Self {
        Self { on_its_way, all_busy, short_of_fuel, charger_queue, no_pilot, policy_choice }
    }
}

/// Ticks of each cause that the fleet's state can give. What they leave of a time is `all_busy`.
type Clocks = [i64; 4];
const FUEL: usize = 0;
const CHARGER: usize = 1;
const PILOT: usize = 2;
const CHOICE: usize = 3;

/// An [`Observer`] that splits each wait by cause.
#[derive(Debug, Clone, Default)]
pub struct Causes {
    /// They run only while someone waits.
    clocks: Clocks,
    run_ups: Vec<RunUp>,
    accounts: Vec<Account>,
}

#[derive(Debug, Clone, Copy, Default)]
struct RunUp {
    /// [`Time::NEVER`] if the UAV has since escorted, or stood idle.
    start: Time,
    clocks_at_start: Clocks,
    /// The end of its last refuelling, and the queue before that. What is not over ends at [`Time::NEVER`].
    refuelled: Time,
    queue: (Time, Time),
}

#[derive(Debug, Clone, Copy, Default)]
struct Account {
    clocks_at_start: Clocks,
    /// Of the waits that are over.
    sums: Clocks,
    on_its_way: i64,
}

impl Causes {
    /// For a fleet of this size.
    pub fn new(uavs: usize) -> Self {
        let run_ups = vec![RunUp { start: Time::NEVER, ..RunUp::default() }; uavs];
        Self { run_ups, ..Self::default() }
    }

    /// The waits that `customer` has behind them, until someone else takes their slot.
    #[inline(always)]
    pub fn of(&self, customer: &Customer) -> ByCause<Time> {
        let waited = customer.pickup_wait.unwrap_or_default() + customer.handoff_wait;
        self.accounts[customer.slot as usize].split(waited)
    }

    /// All that someone who waits at `node` will have waited by `end`, if nothing happens before then.
    pub(super) fn of_waiting(
        &self,
        view: &View,
        customer: &Customer,
        node: NodeId,
        end: Time,
    ) -> ByCause<Time> {
        self.unserved(view, customer, node, end).split(customer.waited(end))
    }

    /// The nearest UAV without a customer stands in for the one that never came.
    #[cold]
    fn unserved(&self, view: &View, customer: &Customer, node: NodeId, end: Time) -> Account {
        let mut nearest = (Time::NEVER, None);
        view.search_uavs(node, 1, Time::NEVER, |uav, flight| {
            if view.escorted_by(uav).is_none() {
                nearest = (flight.time - Time::TICK, Some(uav));
            }
            nearest.0
        });
        let run_up = nearest.1.filter(|&uav| !view.uavs()[uav].is_idle()).map(|uav| &self.run_ups[uav]);
        let (mut clocks, mut account) = (self.clocks, self.accounts[customer.slot as usize]);
        run_clocks(&mut clocks, view, (end - view.now()).ticks());
        account.add(customer.waiting_since..end, &clocks, run_up);
        account
    }
}

/// Lets `ticks` pass in the state of `view`. Idle UAVs answer for as many customers as they could serve.
#[inline(always)]
fn run_clocks(clocks: &mut Clocks, view: &View, mut ticks: i64) {
    let share = |ticks: i64, part: u32, whole: u32| {
        if part >= whole { ticks } else { (ticks as f64 * f64::from(part) / f64::from(whole)) as i64 }
    };
    let (idle, queueing) = (view.idle_count(), view.count(Activity::Queueing));
    let (busy, docked) = (view.uavs().len() as u32 - idle, view.count(Activity::Refuelling) + queueing);
    if idle > 0 {
        let ready = view.free_pilots().map_or(idle, |free| idle.min(free + view.count(Activity::Hovering)));
        let chosen = if busy == 0 { ticks } else { share(ticks, ready, view.waiting()) };
        clocks[CHOICE] += chosen;
        ticks -= chosen;
        if ready < idle {
            return clocks[PILOT] += ticks;
        }
    }
    if docked > 0 {
        let queued = if queueing > 0 { share(ticks, queueing, busy) } else { 0 };
        clocks[FUEL] += share(ticks, docked, busy) - queued;
        clocks[CHARGER] += queued;
    }
}

impl Observer for Causes {
    #[inline(always)]
    fn time_passes(&mut self, view: &View, time: Time) {
        if view.waiting() > 0 {
            run_clocks(&mut self.clocks, view, time.ticks());
        }
    }

    #[inline(always)]
    fn activity_ends(&mut self, view: &View, id: UavId) {
        let (uav, run_up, now) = (&view.uavs()[id], &mut self.run_ups[id], view.now());
        match uav.activity {
            Activity::Hovering | Activity::Resting if uav.since < now => run_up.start = Time::NEVER,
            Activity::Queueing => (run_up.queue.1, run_up.refuelled) = (now, now),
            Activity::Refuelling => run_up.refuelled = now,
            Activity::Flying if run_up.refuelled == Time::NEVER => run_up.refuelled = now,
            _ => {}
        }
    }

    #[inline(always)]
    fn activity_begins(&mut self, view: &View, id: UavId) {
        let (uav, run_up, now) = (&view.uavs()[id], &mut self.run_ups[id], view.now());
        if uav.activity == Activity::Escorting {
            run_up.start = Time::NEVER;
        } else if !uav.is_idle() {
            if run_up.start == Time::NEVER {
                (run_up.start, run_up.clocks_at_start) = (now, self.clocks);
            }
            if matches!(uav.action, Action::Refuel | Action::RefuelAt(_)) {
                run_up.refuelled = Time::NEVER;
            }
            if uav.activity == Activity::Queueing {
                run_up.queue = (now, Time::NEVER);
            }
        }
    }

    #[inline(always)]
    fn admitted(&mut self, _: &View, customer: &Customer) {
        match self.accounts.get_mut(customer.slot as usize) {
            Some(account) => *account = Account::default(),
            None => self.accounts.push(Account::default()),
        }
    }

    #[inline(always)]
    fn wait_begins(&mut self, _: &View, customer: &Customer, _: StageId) {
        self.accounts[customer.slot as usize].clocks_at_start = self.clocks;
    }

    #[inline(always)]
    fn wait_ends(&mut self, view: &View, customer: &Customer, stage: StageId, escort: Option<(UavId, Time)>) {
        let (slot, now) = (customer.slot as usize, view.now());
        let Some((uav, launch)) = escort else {
            return self.accounts[slot] =
                self.unserved(view, customer, view.scenario().demand().stages()[stage].node, now);
        };
        self.accounts[slot].on_its_way += launch.ticks();
        if customer.waiting_since < now {
            self.accounts[slot].add(customer.waiting_since..now, &self.clocks, Some(&self.run_ups[uav]));
        }
    }
}

impl Account {
    #[inline(always)]
    fn add(&mut self, wait: std::ops::Range<Time>, clocks_at_end: &Clocks, run_up: Option<&RunUp>) {
        let run_up = run_up.filter(|run_up| run_up.start < wait.end);
        if run_up.is_none_or(|run_up| run_up.start > wait.start) {
            let clocks = run_up.map_or(clocks_at_end, |run_up| &run_up.clocks_at_start);
            for ((sum, later), earlier) in self.sums.iter_mut().zip(clocks).zip(self.clocks_at_start) {
                *sum += later - earlier;
            }
        }
        if let Some(run_up) = run_up {
            let from = run_up.start.max(wait.start);
            let within = |time: Time| time.max(from).min(wait.end).ticks();
            let refuelled = within(run_up.refuelled);
            self.on_its_way += wait.end.ticks() - refuelled;
            if refuelled > from.ticks() {
                let queued = within(run_up.queue.1) - within(run_up.queue.0);
                self.sums[CHARGER] += queued;
                self.sums[FUEL] += refuelled - from.ticks() - queued;
            }
        }
    }

    #[inline(always)]
    fn split(&self, waited: Time) -> ByCause<Time> {
        let ([fuel, charger, pilot, choice], on_its_way) = (self.sums, self.on_its_way);
        let busy = waited.ticks() - on_its_way - fuel - charger - pilot - choice;
        [on_its_way, busy, fuel, charger, pilot, choice].map(Time::from_ticks).into()
    }
}
