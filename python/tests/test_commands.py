import os
import pickle
import re
import runpy
import signal
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import skyrelay


def test_python_and_the_command_line_give_the_same_numbers(command):
    run = {"horizon": 2000, "seed": 7, "set": {"fleet.uavs": np.int64(3)}}
    words = "--horizon 2000 --seed 7 --set fleet.uavs=3"
    for line, result in {
        "check ring": skyrelay.check("ring"),
        f"simulate star --policy greedy {words}": skyrelay.simulate(
            "star", "greedy", **run
        ),
        f"compare line --policy mdp --policy greedy {words}": skyrelay.compare(
            "line", ["mdp", "greedy"], **run
        ),
        f"sweep line --vary fleet.refuel=2,6 --policy greedy {words}": skyrelay.sweep(
            "line", {"fleet.refuel": [2, 6]}, "greedy", **run
        ),
        "solve grid --discount 0.9": skyrelay.solve("grid", discount=0.9),
        "train grid --method sarsa --steps 1e4": skyrelay.train(
            "grid", "sarsa", steps=1e4
        ),
        "simulate pipeline-4 --policy index": skyrelay.simulate("pipeline-4", "index"),
    }.items():
        assert result.json == command(line), line


def test_a_scenario_can_be_a_name_a_file_or_a_dict(repository):
    forms = ["star", repository / "scenarios/star.json", skyrelay.example("star")]
    results = [skyrelay.simulate(form, "greedy", horizon=500).json for form in forms]
    assert results[0] == results[1] == results[2]


def test_an_imported_map_is_a_scenario(repository):
    files = [
        repository / "examples/campus" / name
        for name in ("paths.geojson", "requests.csv")
    ]
    imported = skyrelay.import_map(*files, stations=[(47.3105, 8.1242)], endurance=25)
    assert imported.scenario["fleet"]["fuel"] == 25
    hours = skyrelay.simulate(imported.scenario, "greedy", horizon=1440).table("hours")
    assert hours["arrived"].idxmax() in (21, 22)


def test_numpys_and_pandas_types_mean_what_they_show(repository):
    def scenario(hourly):
        return skyrelay.check("line", set={"hourly": hourly}).scenario["hourly"]

    assert scenario(pd.Series([5, 2], index=[22, 3])) == {"22": 5, "3": 2}
    assert scenario({np.int64(22): np.float32(5)}) == {"22": 5}
    assert scenario(np.ones(24)) == scenario(pd.Series([1] * 24)) == [1] * 24
    streets, log = (
        repository / "examples/campus" / name
        for name in ("paths.geojson", "requests.csv")
    )
    columns = ["start_lat", "start_lon"]
    framed = skyrelay.import_map(streets, pd.read_csv(log), start_columns=columns)
    assert framed.scenario == skyrelay.import_map(streets, log).scenario
    assert "UAV 0" in repr(
        skyrelay.explain("star", "greedy", uavs="A:7", optimum="never")
    )


def test_a_result_survives_pickling():
    result = skyrelay.compare("line", np.array(["greedy", "mdp"]), horizon=500)
    copy = pickle.loads(pickle.dumps(result))
    assert (repr(copy), copy.json, copy.html()) == (
        repr(result),
        result.json,
        result.html(),
    )
    assert copy.table("routes").equals(result.table("routes"))


def test_tables_hold_the_numbers_of_the_json_and_names_stay_text():
    names = ["=1+1", "007", "NA"]
    policies = dict.fromkeys(names, lambda uav: uav.greedy)
    result = skyrelay.compare("line", policies, horizon=500)
    assert list(result.table()["policy"]) == names
    assert (
        result.table()["reward_rate"][0] == result["policies"][0]["reward_rate"]["mean"]
    )
    assert "<script" not in result._repr_html_()
    assert "replay" in result.html() and "Gap to optimum" in repr(result)


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("check rign", lambda: skyrelay.check("rign")),
        (
            "check ring --set fleet.uav=3",
            lambda: skyrelay.check("ring", set={"fleet.uav": 3}),
        ),
        ("simulate ring --policy gredy", lambda: skyrelay.simulate("ring", "gredy")),
        ("compare ring --horizon -1", lambda: skyrelay.compare("ring", horizon=-1)),
        ("solve ring --discount 2", lambda: skyrelay.solve("ring", discount=2)),
    ],
)
def test_bad_input_raises_the_command_lines_message(command, line, call):
    with pytest.raises(skyrelay.InputError) as raised:
        call()
    assert command(line).startswith(f"error: {raised.value}\n")


def test_any_option_of_import_is_a_keyword(command, repository):
    streets, log = (
        repository / "examples/campus" / name
        for name in ("paths.geojson", "requests.csv")
    )
    imported = skyrelay.import_map(
        streets,
        log,
        stations=np.array([[47.3105, 8.1242]]),
        uavs=4.0,
        endurance="25",
        reserve=0,
        days=np.int64(7),
        coordinates="lat-lon",
        end_columns=("end_lat", "end_lon"),
        time_zone=None,
        set={"fleet.pilots": 2},
    )
    assert imported.json == command(
        f"import {streets} --trips {log} --station 47.3105,8.1242 --uavs 4"
        " --endurance 25 --reserve 0 --days 7 --coordinates lat-lon"
        " --end-columns end_lat,end_lon --set fleet.pilots=2"
    )


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"endurence": 25}, "unknown keyword `endurence`; did you mean `endurance`"),
        ({"endurance": float("inf")}, "endurance: .* expected a number"),
        ({"uavs": 2.5}, "uavs: .* expected a whole number"),
        ({"dates": "dayfirst"}, "dates: .* did you mean `day-first`"),
        ({"stations": [(95, 8)]}, "stations: expected LAT,LON"),
        ({"days": 3}, "--days: needs --trips"),
        ({"trips": "log.csv", "trips_per_day": 9}, "cannot be used with --trips"),
        ({"threads": 0}, "--threads: must be from 1"),
    ],
)
def test_a_bad_keyword_is_named(keywords, message):
    with pytest.raises(skyrelay.InputError, match=message):
        skyrelay.import_map("map.osm", **keywords)


def test_the_page_records_a_call_that_gives_the_result_again():
    vary = {"fleet.uavs": iter([1, 2])}
    for result in [
        skyrelay.sweep("line", vary, "greedy", horizon=500, threads=1, out="sweep"),
        skyrelay.simulate("line", "greedy", horizon=500, set={"limits": None}),
        skyrelay.train("grid", "sarsa", steps=1e4, epsilon=0.3),
    ]:
        [call] = re.findall(r'"command":"(skyrelay\..*?)"', result.html())
        assert "out=" not in call and "threads" not in call
        assert eval(call).json == result.json


@pytest.mark.parametrize("policy", ["greedy", lambda uav: uav.greedy])
def test_ctrl_c_stops_a_long_call_and_other_threads_run_meanwhile(policy):
    # The timer needs the GIL to fire, and the run would take hours.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        skyrelay.simulate("ring", policy, horizon=1e9, out="results")
    assert not Path("results/results.json").exists()


def test_the_manuals_python_runs(repository):
    pages = [repository / "README.md", *sorted((repository / "docs").glob("*.md"))]
    count = 0
    for page in pages:
        names = {"__name__": "manual"}
        for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL):
            exec(code, names)  # noqa: S102
            count += 1
    assert count > 3


def test_the_example_policy_earns_what_a_plain_greedy_rule_does(repository):
    policy = runpy.run_path(repository / "examples/own_policy.py")["nearest_first"]
    [found] = skyrelay.compare("line", policy, horizon=20_000)["policies"]
    assert found["reward_rate"]["mean"] == pytest.approx(0.2663, rel=0.012)
    assert 0.01 < found["gap"] < 0.035
