//! What `simulate` and `compare` say of a fleet.

use super::{files, finding, operations, page};
use crate::Result;
use crate::fleet::{Comparison, Difference, PolicyResult, Service, Waits};
use crate::report::folder::Folder;
use crate::report::forms::Report;
use crate::report::html::WebPage;
use crate::report::text::{Page, bounds, counted, direction, estimates, figure, gap, percent, setting};
use crate::store::grouped;
use crate::study::FleetComparison;

/// Longer lists of routes, jobs and stations are cut to their most telling rows.
const MOST_ROWS: usize = 16;
const LONGEST_NAME: usize = 36;

impl Report for FleetComparison {
    fn text(&self) -> String {
        let (comparison, mut page) = (&self.comparison, Page::default());
        comparison.heading(&mut page);
        comparison.rates(&mut page);
        if let [policy] = &comparison.policies[..] {
            comparison.detail(policy, &mut page);
        } else {
            comparison.waits(&mut page);
            comparison.pairs(&mut page);
            page.lines([finding::sentence(self)]);
        }
        operations::add_hours(comparison, &mut page);
        operations::add_causes(comparison, &mut page);
        comparison.pads(&mut page);
        let of_policies = comparison
            .policies
            .iter()
            .flat_map(|policy| policy.notes.iter().map(|note| format!("{}: {note}", policy.name)));
        page.lines(of_policies.chain(comparison.notes.iter().cloned()));
        page.finish()
    }

    fn add_files(&self, folder: &mut Folder) -> Result<()> {
        files::add_tables(&self.comparison, folder)?;
        files::add_histogram_logs(&self.comparison, folder)
    }

    fn web_page(&self) -> WebPage {
        page::page(self)
    }
}

/// As a [`FleetComparison`], but for the JSON, which has no verdict.
impl Report for Comparison {
    fn text(&self) -> String {
        FleetComparison::new(self.clone()).text()
    }

    fn add_files(&self, folder: &mut Folder) -> Result<()> {
        FleetComparison::new(self.clone()).add_files(folder)
    }

    fn web_page(&self) -> WebPage {
        FleetComparison::new(self.clone()).web_page()
    }
}

impl Comparison {
    fn heading(&self, page: &mut Page) {
        let (plan, unit) = (self.plan, self.time_unit);
        let run = format!(
            "{} of {} {unit} after a warm-up of {}, seed {}. {}",
            counted(plan.replications as usize, "replication"),
            setting(plan.horizon),
            setting(plan.warmup),
            plan.seed,
            if plan.replications > 1 { "± is a 95% interval." } else { "Intervals need two or more." }
        );
        let optimum = self
            .optimum
            .map(|optimum| format!("Optimal reward rate: {} per {unit} (proven)", bounds(optimum)));
        page.lines([self.scenario.clone(), run].into_iter().chain(optimum));
    }

    fn rates(&self, page: &mut Page) {
        let service = estimates(self.policies.iter().map(|policy| Some(policy.service_rate)), false);
        let reward = estimates(self.policies.iter().map(|policy| Some(policy.reward_rate)), false);
        let optimum = self.optimum.map(|optimum| optimum.middle());
        let rows = self.policies.iter().zip(service).zip(reward).map(|((policy, service), reward)| {
            let gap = gap(policy.gap, policy.reward_rate, optimum);
            [policy.name.clone(), service, reward, gap]
                .into_iter()
                .chain(self.lost(&policy.service))
                .collect()
        });
        let per = |what| format!("{what} per {}", self.time_unit);
        let header = ["Policy", &per("E-jobs"), &per("Reward"), "Gap to optimum"];
        page.table(&[&header, self.ways_to_be_lost()].concat(), &[0], rows);
    }

    fn ways_to_be_lost(&self) -> &[&str] {
        if self.source.operations().patience.is_some() {
            &["Turned away", "Gave up"]
        } else {
            &["Turned away"]
        }
    }

    fn lost(&self, service: &Service) -> impl Iterator<Item = String> {
        let shares = [service.turned_away_share, service.abandoned_share].into_iter();
        shares.take(self.ways_to_be_lost().len()).map(|share| percent(share.map(|share| share.mean), 1))
    }

    fn waits(&self, page: &mut Page) {
        let means = estimates(self.policies.iter().map(|policy| policy.service.wait.mean), false);
        let rows = self.policies.iter().zip(means).map(|(policy, mean)| {
            let handoffs = [handoff_share(&policy.service), figure(policy.service.handoff_wait.max, 3)];
            wait_row(&policy.name, mean, &policy.service.wait, policy.overloaded)
                .into_iter()
                .chain(handoffs)
                .collect()
        });
        let title = format!("Wait in {}", self.time_unit);
        page.table(
            &[&title, "Mean", "p50", "p95", "p99", "Longest", "Left mid-walk", "for up to"],
            &[0],
            rows,
        );
    }

    fn pairs(&self, page: &mut Page) {
        let column = |pick: fn(&Difference) -> _| estimates(self.differences.iter().map(pick), true);
        let columns =
            [column(|pair| pair.service_rate), column(|pair| pair.reward_rate), column(|pair| pair.wait)];
        let rows = self.differences.iter().enumerate().map(|(index, pair)| {
            let figures = columns.iter().map(|column| column[index].clone());
            [format!("{} − {}", pair.policy, pair.baseline)]
                .into_iter()
                .chain(figures)
                .chain([direction(pair.reward_rate).into()])
                .collect()
        });
        page.table(&["Paired difference", "E-jobs", "Reward", "Mean wait", "Earns"], &[0, 4], rows);
    }

    /// The most pads in use, where UAVs land only at stations or pads are limited.
    fn pads(&self, page: &mut Page) {
        let network = self.source.network();
        let nodes = || network.nodes().map(|node| network.node(node));
        let lands_only_at_stations = self.source.operations().limits_landing
            && nodes().filter(|node| node.landing).count() == network.stations().len();
        if !lands_only_at_stations && nodes().all(|node| node.pads.is_none()) {
            return;
        }
        let in_use = |station: usize| {
            self.policies.iter().map(move |policy| policy.stations[station].most_pads_in_use)
        };
        let stations: Vec<usize> = (0..network.stations().len()).collect();
        let fullest = most_telling(&stations, |&station| in_use(station).max().unwrap_or(0).into());
        let rows = fullest.into_iter().map(|&station| {
            let name = shortened(&self.policies[0].stations[station].id);
            [name].into_iter().chain(in_use(station).map(|pads| grouped(pads.into()))).collect()
        });
        let title = cut_title("Station", "that were fullest", stations.len());
        let first = format!("Most pads in use: {}", self.policies[0].name);
        let others = self.policies[1..].iter().map(|policy| policy.name.as_str());
        page.table(&[title.as_str(), &first].into_iter().chain(others).collect::<Vec<_>>(), &[0], rows);
    }

    fn detail(&self, policy: &PolicyResult, page: &mut Page) {
        let (service, title) = (&policy.service, format!("Wait in {}", self.time_unit));
        let customers = service.customers;
        let handoffs = service.handoff_wait.max.map(|longest| {
            format!(
                "{} of walks had a hand-off wait, the longest {} {}.",
                handoff_share(service),
                figure(Some(longest), 3),
                self.time_unit
            )
        });
        let counts = format!(
            "{} customers arrived: {} completed, {} turned away, {}{} unfinished.",
            grouped(customers.arrived),
            grouped(customers.completed),
            grouped(customers.turned_away),
            if customers.abandoned > 0 {
                format!("{} gave up, ", grouped(customers.abandoned))
            } else {
                String::new()
            },
            grouped(customers.unfinished)
        );
        page.lines([counts].into_iter().chain(handoffs));
        let waits = service.waits().map(|(_, waits)| waits);
        let named = ["In all", "Pickup", "Hand-off"]
            .into_iter()
            .zip(waits)
            .zip(estimates(waits.map(|w| w.mean), false));
        let rows = named.map(|((name, waits), mean)| wait_row(name, mean, waits, policy.overloaded));
        page.table(&[&title, "Mean", "p50", "p95", "p99", "Longest"], &[0], rows);
        page.histogram(&title, &service.wait.histogram, self.time_unit);

        let routes = most_telling(&policy.routes, |route| route.service.wait.p95.unwrap_or(-1.0));
        let means = estimates(routes.iter().map(|route| route.service.wait.mean), false);
        let rows = routes.iter().zip(means).map(|(route, mean)| {
            let mut row = wait_row(&shortened(&route.name), mean, &route.service.wait, policy.overloaded);
            row.extend(self.lost(&route.service));
            row
        });
        let title = cut_title("Route", "with the longest waits", policy.routes.len());
        let header = [&title, "Mean wait", "p50", "p95", "p99", "Longest"];
        page.table(&[&header, self.ways_to_be_lost()].concat(), &[0], rows);

        let jobs = most_telling(&policy.jobs, |job| job.service_rate.mean);
        let rates = estimates(jobs.iter().map(|job| Some(job.service_rate)), false);
        let rows = jobs.iter().zip(rates).map(|(job, rate)| vec![format!("{} → {}", job.from, job.to), rate]);
        let title = cut_title("E-job", "served most", policy.jobs.len());
        page.table(&[&title, &format!("Served per {}", self.time_unit)], &[0], rows);
    }
}

fn wait_row(name: &str, mean: String, waits: &Waits, overloaded: bool) -> Vec<String> {
    let figures = [waits.p50, waits.p95, waits.p99, waits.max].map(|value| figure(value, 3));
    [name.to_owned(), if overloaded { "overloaded".into() } else { mean }]
        .into_iter()
        .chain(figures)
        .collect()
}

fn handoff_share(service: &Service) -> String {
    percent(service.handoff_wait_share.map(|share| share.mean), 1)
}

/// All of a short list, in its order, or the items of a long one that score highest.
fn most_telling<T>(items: &[T], score: impl Fn(&T) -> f64) -> Vec<&T> {
    let mut items: Vec<&T> = items.iter().collect();
    if items.len() > MOST_ROWS {
        items.sort_by(|a, b| score(b).total_cmp(&score(a)));
        items.truncate(MOST_ROWS);
    }
    items
}

fn cut_title(noun: &str, choice: &str, count: usize) -> String {
    if count > MOST_ROWS {
        format!("{MOST_ROWS} of {} {choice}", counted(count, noun))
    } else {
        noun.to_owned()
    }
}

/// A long name without its middle.
fn shortened(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    if letters.len() <= LONGEST_NAME {
        return name.to_owned();
    }
    let kept = LONGEST_NAME / 2 - 1;
    letters[..kept].iter().chain(&['…']).chain(&letters[letters.len() - kept..]).collect()
}
