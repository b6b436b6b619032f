//! Maps in each format, and the networks that they become.

use rand::RngExt;
use serde_json::{Value, json};
use skyrelay::engine::Seed;

use super::{CAMPUS, import};
use crate::support::assert_mentions;
use crate::support::command::Workspace;

/// At the equator on WGS 84, the metres in a thousandth of a degree east and north.
pub(super) const EAST: f64 = 111.319_491;
pub(super) const NORTH: f64 = 110.574_276;

/// In thousandths of a degree: a block with a spur, a motorway that leaves it, and a path that is not joined.
const POINTS: [[f64; 2]; 8] =
    [[0., 0.], [3., 0.], [3., 2.], [0., 2.], [4., 0.], [9., 0.], [0., 5.], [1., 5.]];
const WAYS: [(&str, &[usize]); 4] =
    [("footway", &[1, 2, 3, 0, 1]), ("residential", &[1, 4]), ("motorway", &[4, 5]), ("path", &[6, 7])];

fn degrees(point: usize) -> [f64; 2] {
    POINTS[point].map(|thousandths| thousandths / 1000.0)
}

fn osm() -> String {
    let nodes =
        (0..8).map(|id| format!(r#"<node id="{id}" lon="{}" lat="{}"/>"#, degrees(id)[0], degrees(id)[1]));
    let ways = WAYS.map(|(kind, ids)| {
        let members: String = ids.iter().map(|id| format!(r#"<nd ref="{id}"/>"#)).collect();
        format!(r#"<way>{members}<nd ref="99"/><tag k="highway" v="{kind}"/></way>"#)
    });
    let fence = r#"<way><nd ref="3"/><nd ref="6"/><tag k="barrier" v="fence"/></way>"#;
    format!("<?xml version='1.0'?>\n<osm>{}{}{fence}</osm>", nodes.collect::<String>(), ways.concat())
}

fn graphml() -> String {
    let keys =
        ["x", "y", "highway", "geometry"].map(|name| format!(r#"<key id="k{name}" attr.name="{name}"/>"#));
    let nodes = [1, 4, 5, 6, 7].map(|id| {
        format!(
            r#"<node id="{id}"><data key="kx">{}</data><data key="ky">{}</data></node>"#,
            degrees(id)[0],
            degrees(id)[1]
        )
    });
    let edge = |kind, ids: Vec<usize>| {
        let shape: Vec<_> = ids.iter().map(|&id| format!("{} {}", degrees(id)[0], degrees(id)[1])).collect();
        let (from, to, shape) = (ids[0], ids[ids.len() - 1], shape.join(", "));
        format!(
            r#"<edge source="{from}" target="{to}"><data key="khighway">['{kind}']</data><data key="kgeometry">LINESTRING ({shape})</data></edge>"#
        )
    };
    let edges =
        WAYS.map(|(kind, ids)| edge(kind, ids.to_vec()) + &edge(kind, ids.iter().rev().copied().collect()));
    let (keys, nodes, edges) = (keys.concat(), nodes.concat(), edges.concat());
    format!(
        r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{keys}<graph>{nodes}{edges}</graph></graphml>"#
    )
}

fn geojson(lines: impl IntoIterator<Item = (&'static str, Vec<[f64; 2]>)>) -> String {
    let feature = |(kind, line)| json!({"type": "Feature", "properties": {"highway": kind}, "geometry": {"type": "LineString", "coordinates": line}});
    json!({"type": "FeatureCollection", "features": lines.into_iter().map(feature).collect::<Value>()})
        .to_string()
}

fn sum_of(scenario: &Value, key: &str) -> f64 {
    scenario["sections"].as_array().unwrap().iter().map(|section| section[key].as_f64().unwrap()).sum()
}

#[test]
fn every_format_gives_the_walkable_main_component_at_its_true_length() {
    let workspace = Workspace::with(&[]);
    let lines = WAYS.map(|(kind, ids)| (kind, ids.iter().map(|&id| degrees(id)).collect()));
    for map in [osm(), graphml(), geojson(lines)] {
        workspace.write("map", map);
        let (summary, scenario) = import(&workspace, "map --walking-speed 2 --flying-speed 8");
        let metres = 7.0 * EAST + 4.0 * NORTH;
        assert!((sum_of(&scenario, "escort") * 120.0 - metres).abs() < 0.1, "{summary}");
        assert!((sum_of(&scenario, "fly") * 480.0 - metres).abs() < 0.3);
        assert!((summary["disconnected_km"].as_f64().unwrap() * 1000.0 - EAST).abs() < 0.01);
        assert_eq!([&summary["nodes"], &summary["sections"]], [7, 7], "the block is cut into six");
        assert_mentions(scenario["name"].as_str().unwrap(), &["made-up demand"]);
    }
}

#[test]
fn any_tangle_of_lines_becomes_a_scenario_that_serves_everyone() {
    let workspace = Workspace::with(&[]);
    for seed in 0..25 {
        let random = &mut Seed::new(seed).stream();
        let mut line = |_| {
            let vertex =
                |_| [179.99, 60.0].map(|corner| corner + 0.004 * f64::from(random.random_range(0..6)));
            ("path", (0..2 + seed % 5).map(vertex).collect())
        };
        workspace.write("map", geojson((0..1 + seed).map(&mut line).collect::<Vec<_>>()));
        import(
            &workspace,
            &format!("map --endurance {} --charge-time 2 --trips-per-day 20 --seed {seed}", 2 + seed),
        );
        let result = workspace.json("simulate out.json --policy greedy --replications 2 --horizon 2880");
        let customers = &result["policies"][0]["customers"];
        assert_eq!(customers["completed"], customers["arrived"], "seed {seed}");
    }
}

#[test]
fn stations_stand_where_they_are_given_and_must_reach_every_job() {
    let workspace = Workspace::with(&[]);
    workspace.write("map", CAMPUS);
    let (summary, _) = import(&workspace, "map --station 47.3105,8.1242");
    let [station] = &summary["stations"].as_array().unwrap()[..] else { panic!("{summary}") };
    assert!((station["latitude"].as_f64().unwrap() - 47.31054).abs() < 1e-6);
    let tight = "map --station 47.3105,8.1242 --endurance 3";
    assert_mentions(
        &workspace.fail(&format!("import {tight} -o out.json"), 2),
        &["out of reach", "--station-range"],
    );
    assert!(
        import(&workspace, &format!("{tight} --station-range 2000")).0["stations"].as_array().unwrap().len()
            > 1
    );
}

#[test]
fn bad_maps_and_options_are_refused_and_nothing_is_written() {
    let workspace = Workspace::with(&[]);
    let projected = geojson([("path", vec![[583_000.0, 4_507_000.0], [583_100.0, 4_507_000.0]])]);
    for (map, options, words) in [
        ("\0\0\0\rOSMHeader", "", "osmium cat"),
        ("<osm><node", "", "not valid XML"),
        ("<gpx/>", "", "<gpx>"),
        ("<osm/>", "", "no lines"),
        (r#"{"elements": []}"#, "", "not valid GeoJSON"),
        (&projected, "", "EPSG:4326"),
        (&geojson([("path", vec![[1.0, 1.0]; 2])]), "", "no lines of any length"),
        (&geojson([("path", vec![[0.0, 0.0], [90.0, 0.0]])]), "--section-length 5", "over a million"),
        (CAMPUS, "--station 8.12,47.31", "latitude comes first"),
        (CAMPUS, "--walking-speed 0", "--walking-speed"),
        (CAMPUS, "--reserve 30", "--reserve"),
        (CAMPUS, "--set fleet.pilot=2", "did you mean `pilots`"),
    ] {
        workspace.write("map", map);
        assert_mentions(&workspace.fail(&format!("import map {options} -o out.json"), 2), &[words]);
        assert!(!workspace.path("out.json").exists());
    }
    assert_mentions(&workspace.fail("import map -o map", 2), &["the input itself"]);
}
