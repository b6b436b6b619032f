//! No-fly zones. Places are thousandths of a degree east and north, at the equator.

use rand::RngExt;
use serde_json::{Value, json};
use skyrelay::engine::Seed;

use super::import;
use super::maps::{EAST, NORTH};
use crate::support::assert_mentions;
use crate::support::command::Workspace;

fn line(places: &[[f64; 2]]) -> Value {
    places.iter().map(|place| json!(place.map(|thousandths| thousandths / 1000.0))).collect()
}

fn ring([west, south, east, north]: [f64; 4]) -> Value {
    line(&[[west, south], [east, south], [east, north], [west, north], [west, south]])
}

fn polygon(rings: &[Value]) -> Value {
    json!({"type": "Polygon", "coordinates": rings})
}

fn circle([east, north]: [f64; 2], corners: u32) -> Value {
    let corner = |nth| (std::f64::consts::TAU * f64::from(nth) / f64::from(corners)).sin_cos();
    let places: Vec<_> = (0..corners).map(corner).map(|(y, x)| [east + 30.0 * x, north + 30.0 * y]).collect();
    polygon(&[line(&places)])
}

fn collection(geometries: &[Value]) -> String {
    let feature = |geometry| json!({"type": "Feature", "properties": {}, "geometry": geometry});
    json!({"type": "FeatureCollection", "features": geometries.iter().map(feature).collect::<Value>()})
        .to_string()
}

/// A block of 6 by 2 with a spur of 3 to the east.
fn block_with(zones: &[Value]) -> Workspace {
    let workspace = Workspace::with(&[]);
    let lines = [ring([0., 0., 6., 2.]), line(&[[6., 0.], [9., 0.]])];
    workspace.write("map", json!({"type": "MultiLineString", "coordinates": lines}).to_string());
    workspace.write("zones", collection(zones));
    workspace
}

#[test]
fn walks_go_round_zones_and_trips_that_cannot_are_counted() {
    // One lies between the vertices of the south side, and has a hole. The other cuts the spur.
    let parts =
        json!([[ring([2., -0.5, 4., 0.5]), ring([2.5, -0.2, 3.5, 0.2])], [ring([7., -0.1, 7.1, 0.1])]]);
    let workspace = block_with(&[json!({"type": "MultiPolygon", "coordinates": parts})]);
    let trips = [[1.9, 6.], [3., 6.], [6., 2.2], [6., 7.3]];
    let rows = trips.map(|[from, to]| format!("2026-10-12 21:00,0,{},0,{}\n", from / 1e3, to / 1e3));
    workspace.write("log.csv", format!("time,start_lat,start_lon,end_lat,end_lon\n{}", rows.concat()));
    for (model, written) in [("", Some(2)), ("--follow-paths", None)] {
        let (summary, scenario) = import(&workspace, &format!("map --trips log.csv --no-fly zones {model}"));
        let unused = |reason, first_line| json!({"reason": reason, "rows": 1, "first_line": first_line});
        let expected = [
            unused("cut off by a no-fly zone", 5),
            unused("ends in a no-fly zone", 4),
            unused("starts in a no-fly zone", 3),
        ];
        assert_eq!(summary["log"]["unused"], json!(expected));
        let metres = |km: &Value| 1000.0 * km.as_f64().unwrap();
        assert!((metres(&summary["mean_trip_km"]) - 8.0 * EAST - 4.0 * NORTH).abs() < 1.1, "{summary}");
        assert!((metres(&summary["no_fly"]["closed_km"]) - 2.1 * EAST).abs() < 4.4, "{summary}");
        assert!((metres(&summary["no_fly"]["cut_off_km"]) - 1.9 * EAST).abs() < 1.1, "{summary}");
        assert_eq!(scenario["flight"]["no_fly"].as_array().map(Vec::len), written);
    }
    for (station, words) in [("0,0.003", "is in a no-fly zone"), ("0,0.0073", "is cut off")] {
        let message = workspace.fail(&format!("import map --no-fly zones --station {station}"), 2);
        assert_mentions(&message, &["--station", words]);
    }
}

#[test]
fn only_zones_that_a_flight_could_meet_count_against_the_limit() {
    // The second is off the map, but in the way round the first. The last is at the map's antipode.
    let near = [[2., 1., 3., 8.], [0., 7., 9., 9.]].map(|sides| polygon(&[ring(sides)]));
    let far = [circle([200., 0.], 6000), polygon(&[ring([179e3, -1e3, 181e3, 1e3])])];
    let workspace = block_with(&[near, far].concat());
    let (summary, _) = import(&workspace, "map --no-fly zones");
    assert_eq!([&summary["no_fly"]["zones"], &summary["no_fly"]["far_zones"]], [2, 2]);
    workspace.write("zones", collection(&[circle([38., 0.], 6000)]));
    assert_mentions(&workspace.fail("import map --no-fly zones", 2), &["--no-fly", "the limit is 5,000"]);
    import(&workspace, "map --no-fly zones --follow-paths");
    workspace.write("zones", collection(&[circle([200., 0.], 8)]));
    assert_mentions(&workspace.run("import map --no-fly zones"), &["NO ZONE IS NEAR THE MAP"]);
}

#[test]
fn outlines_that_cross_themselves_and_each_other_make_valid_scenarios() {
    for seed in 0..20 {
        let random = &mut Seed::new(seed).stream();
        let zones = [(); 4].map(|()| {
            let [east, north] = [random.random_range(-1.0..8.0), random.random_range(-2.0..2.0)];
            let corners = [(); 6].map(|()| [east, north].map(|least| least + random.random_range(0.0..2.0)));
            polygon(&[line(&corners)])
        });
        import(&block_with(&zones), "map --no-fly zones --endurance 3 --pads 1");
    }
}

#[test]
fn what_cannot_be_a_zone_is_refused_and_the_file_is_never_overwritten() {
    let zone = polygon(&[ring([2., -1., 3., 1.])]);
    for (zones, words) in [
        (vec![], "zones: has no polygon"),
        (vec![zone.clone(), json!({"type": "Point", "coordinates": [0, 0]})], "features[1]: is a Point"),
        (vec![json!({"type": "LineString", "coordinates": ring([2., -1., 3., 1.])})], "is a LineString"),
        (vec![Value::Null], "has no geometry"),
        (vec![polygon(&[])], "no area"),
        (vec![polygon(&[line(&[[1., 1.], [2., 2.], [1., 1.]])])], "no area"),
        (vec![polygon(&[ring([5e8, 4e9, 6e8, 5e9])])], "EPSG:4326"),
        (vec![polygon(&[ring([-1., -1., 10., 3.])])], "close every path"),
    ] {
        assert_mentions(&block_with(&zones).fail("import map --no-fly zones", 2), &[words]);
    }
    assert_mentions(
        &block_with(&[zone]).fail("import map --no-fly zones -o zones", 2),
        &["the input itself"],
    );
}
