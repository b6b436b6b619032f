//! Turns the nodes, sections and routes of a scenario file into indices.

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{FleetEntry, NodeEntry, RouteEntry, ScenarioFile, SectionEntry};
use super::numbers::{MOST_MONEY, SHORTEST_MEASURED, amount, cost};
use crate::engine::{Time, TimeUnit};
use crate::error::require;
use crate::fleet::model::cost::Cost;
use crate::fleet::model::demand::Demand;
use crate::fleet::model::ids::{JobId, NodeId};
use crate::fleet::model::network::{Job, Network, Node, NodeKind};
use crate::fleet::model::schedule::Schedule;
use crate::fleet::travel::flight::Spot;
use crate::fleet::travel::straight::Straight;
use crate::store::unknown;
use crate::{Error, Result};

/// Finds nodes by id, and jobs by their ends.
pub(super) struct Names<'a> {
    entries: &'a [NodeEntry],
    nodes: FxHashMap<&'a str, NodeId>,
    jobs: FxHashMap<(NodeId, NodeId), JobId>,
}

impl<'a> Names<'a> {
    pub fn of(entries: &'a [NodeEntry]) -> Result<Self> {
        let mut nodes = FxHashMap::default();
        for (index, entry) in entries.iter().enumerate() {
            let place = format_args!("nodes[{index}].id");
            require!(!entry.id.trim().is_empty(), place, "is empty");
            if let Some(first) = nodes.insert(entry.id.as_str(), NodeId::new(index)) {
                return Err(Error::at(
                    place,
                    format_args!("`{}` is already nodes[{}]", entry.id, first.index()),
                ));
            }
        }
        Ok(Self { entries, nodes, jobs: FxHashMap::default() })
    }

    fn node(&self, id: &str, place: impl std::fmt::Display) -> Result<NodeId> {
        let ids = self.entries.iter().map(|entry| entry.id.as_str());
        self.nodes.get(id).copied().ok_or_else(|| Error::at(place, unknown("node", id, ids)))
    }

    /// With `straight` flight, that is what flying a section takes.
    pub fn network(
        &mut self,
        file: &ScenarioFile,
        unit: TimeUnit,
        straight: Option<&Straight>,
    ) -> Result<Network> {
        let nodes = self.entries.iter().enumerate().map(|(index, entry)| {
            node(entry, &file.fleet).map_err(|error| below(format_args!("nodes[{index}]"), error))
        });
        Ok(Network::new(nodes.collect::<Result<_>>()?, self.jobs(&file.sections, unit, straight)?))
    }

    fn jobs(
        &mut self,
        sections: &[SectionEntry],
        unit: TimeUnit,
        straight: Option<&Straight>,
    ) -> Result<Vec<Job>> {
        let mut jobs = Vec::with_capacity(2 * sections.len());
        for (index, section) in sections.iter().enumerate() {
            let job = self
                .job(section, unit, straight)
                .map_err(|error| below(format_args!("sections[{index}]"), error))?;
            for job in [job, Job { from: job.to, to: job.from, ..job }] {
                if let Some(first) = self.jobs.insert((job.from, job.to), JobId::new(jobs.len())) {
                    let (from, to, first) = (&section.from, &section.to, first.index() / 2);
                    let cause =
                        format!("sections[{first}] already joins `{from}` and `{to}`, in both directions");
                    return Err(Error::at(format_args!("sections[{index}]"), cause));
                }
                jobs.push(job);
            }
        }
        Ok(jobs)
    }

    fn job(&self, section: &SectionEntry, unit: TimeUnit, straight: Option<&Straight>) -> Result<Job> {
        let (from, to) = (self.node(&section.from, "from")?, self.node(&section.to, "to")?);
        require!(from != to, "to", "is `{}` again, but a section joins two different nodes", section.to);
        for (key, given) in [("escort_fuel", section.escort_fuel), ("reward", section.reward)] {
            // With `sections.*.reward=2`, P-jobs get the key too, so it is checked but not refused there.
            given.map(|given| amount(given, MOST_MONEY, key)).transpose()?;
        }
        let escort =
            section.escort.map(|mean| cost(mean, section.escort_fuel, unit, "escort")).transpose()?;
        require!(
            escort.is_none_or(|cost| cost.time >= SHORTEST_MEASURED),
            "escort",
            "must be a millisecond or more"
        );
        let given = section.fly.map(|mean| cost(mean, section.fly_fuel, unit, "fly")).transpose()?;
        let fly = match straight.map(|straight| straight.flight(Spot::Node(from), to)) {
            None => given.ok_or_else(|| {
                Error::at("fly", "is missing, and the scenario has no `flight` to work it out from")
            })?,
            Some(None) => {
                return Err(Error::at("to", "no-fly zones shut it off from the section's other end"));
            }
            Some(Some(flight)) => {
                let time = flight.time.max(Time::TICK);
                Cost { mean: unit.amount(time), time, fuel: flight.fuel }
            }
        };
        Ok(Job { from, to, fly, escort, reward: section.reward.unwrap_or(1.0) })
    }

    pub fn demand(
        &self,
        routes: &[RouteEntry],
        (schedule, rates): (Schedule, Vec<f64>),
        network: &Network,
    ) -> Result<Demand> {
        require!(!routes.is_empty(), "routes", "is empty, so there is nobody to escort");
        let mut ids = FxHashSet::default();
        let walks = routes.iter().enumerate().map(|(index, route)| {
            let mut walk = || {
                if let Some(id) = &route.id {
                    require!(ids.insert(id), "id", "`{id}` is already the id of an earlier route");
                }
                Ok((route.id.clone(), rates[index], self.walk(&route.path, network)?))
            };
            walk().map_err(|error| below(format_args!("routes[{index}]"), error))
        });
        Ok(Demand::new(network, walks.collect::<Result<_>>()?, schedule))
    }

    fn walk(&self, path: &[String], network: &Network) -> Result<Vec<JobId>> {
        require!(path.len() >= 2, "path", "needs at least two nodes");
        let mut from = self.node(&path[0], "path[0]")?;
        require!(
            network.node(from).kind != NodeKind::Hp,
            "path[0]",
            "`{}` is a holding point, but a route begins at a node of kind `cas` or `rss`",
            path[0]
        );
        let mut jobs = Vec::new();
        for (step, id) in path.iter().enumerate().skip(1) {
            let (place, before) = (format_args!("path[{step}]"), &path[step - 1]);
            let to = self.node(id, place)?;
            let missing = || Error::at(place, format_args!("no section joins `{before}` and `{id}`"));
            let job = *self.jobs.get(&(from, to)).ok_or_else(missing)?;
            require!(
                network.job(job).escort.is_some(),
                place,
                "sections[{}], between `{before}` and `{id}`, has no `escort` time",
                job.index() / 2
            );
            jobs.push(job);
            from = to;
        }
        Ok(jobs)
    }
}

/// Puts `parent.` before the key that an error names.
fn below(parent: impl std::fmt::Display, error: Error) -> Error {
    Error::Input(format!("{parent}.{error}"))
}

fn node(entry: &NodeEntry, fleet: &FleetEntry) -> Result<Node> {
    let (is_station, landing) =
        (entry.kind == NodeKind::Rss, entry.landing.or(fleet.land_anywhere).unwrap_or(true));
    for (key, count) in [("chargers", entry.chargers), ("pads", entry.pads)] {
        require!(count != Some(0), key, "must be at least 1; for no limit, leave the key out");
    }
    // With `nodes.*.chargers=2` or `nodes.*.landing=false`, every node gets the key, and those keep it that can.
    Ok(Node {
        id: entry.id.clone(),
        kind: entry.kind,
        location: entry.x.zip(entry.y),
        chargers: entry.chargers.or(fleet.chargers).filter(|_| is_station),
        pads: entry.pads.or(fleet.pads).filter(|_| is_station),
        landing: landing || is_station,
    })
}
