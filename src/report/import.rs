//! What `import` says.

use super::forms::Report;
use super::text::{Page, counted, figure, percent};
use crate::import::Imported;
use crate::store::grouped;

const MOST_STATIONS_LISTED: usize = 12;

impl Report for Imported {
    fn text(&self) -> String {
        let (mut page, number) = (Page::default(), |value| figure(Some(value), 3));
        let listed = self.stations.iter().zip(1..).take(MOST_STATIONS_LISTED);
        let mut stations: Vec<String> =
            listed.map(|(place, number)| format!("R{number} at {place}")).collect();
        if self.stations.len() > stations.len() {
            stations.push(format!("and {} more", self.stations.len() - stations.len()));
        }
        page.lines([format!("Imported {}.", self.scenario)]);
        let no_fly = self.no_fly.map(|no_fly| {
            let far = match no_fly.far_zones {
                0 => String::new(),
                far => format!("; {} too far away to matter", counted(far, "zone")),
            };
            match no_fly.zones {
                0 => format!("No-fly:   NO ZONE IS NEAR THE MAP{far}. In GeoJSON, longitude comes first"),
                zones => format!(
                    "No-fly:   {}, with {} km of path closed and {} km more cut off{far}",
                    counted(zones, "zone"),
                    number(no_fly.closed_km),
                    number(no_fly.cut_off_km)
                ),
            }
        });
        page.lines(
            [
                format!(
                    "Network:  {} km of path, in {} and {}",
                    number(self.path_km),
                    counted(self.nodes, "node"),
                    counted(self.sections, "section")
                ),
                format!(
                    "Left out: {} km not joined to the rest, and {} closed to walkers",
                    number(self.disconnected_km),
                    counted(self.closed_streets, "street")
                ),
                format!("Stations: {}", stations.join("; ")),
                format!(
                    "Demand:   {} trips a day on {}, of {} km on average",
                    number(self.trips_per_day),
                    counted(self.routes, "route"),
                    number(self.mean_trip_km)
                ),
            ]
            .into_iter()
            .chain(no_fly),
        );
        if let Some(log) = &self.log {
            let row = |what: String, rows: usize, line: String| {
                vec![what, grouped(rows as u64), percent(Some(rows as f64 / log.rows as f64), 1), line]
            };
            let unused = log.unused.iter().map(|rows| {
                row(format!("Not used: {}", rows.reason), rows.rows, rows.first_line.to_string())
            });
            let rows = [row("Used".into(), log.used, String::new())].into_iter().chain(unused);
            page.table(&["The log", "Rows", "Share", "First on line"], &[0], rows);
        }
        let rows = self.assumptions.iter().map(|each| vec![each.statement.clone(), each.option.into()]);
        page.table(&["Assumed", "To change it"], &[0, 1], rows);
        page.finish()
    }
}
