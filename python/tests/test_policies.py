import pytest

import skyrelay

SERVICE = {
    "fleet.pilots": 4,
    "fleet.chargers": 1,
    "patience.mean": 20,
    "nodes.*.landing": False,
}


def measure(policy, scenario="star", **options):
    [found] = skyrelay.simulate(scenario, policy, horizon=500, **options)["policies"]
    return {**found, "name": None}


@pytest.mark.parametrize("changes", [{}, SERVICE])
def test_taking_greedys_advice_is_greedy(changes):
    follower = measure(lambda uav: uav.greedy, "campus", set=changes, replications=3)
    assert follower == measure("greedy", "campus", set=changes, replications=3)


def test_all_that_a_uav_offers_is_legal_and_agrees_with_itself():
    def anything(uav):
        jobs, (_, mask) = uav.jobs, uav.observe()
        numbered = [uav.action(number) for number in range(len(mask))]
        assert [job is not None for job in numbered[1:]] == list(mask[1:])
        assert sum(mask) == 1 + len(jobs)
        assert (uav.fleet[uav.index].node, uav.fleet[uav.index].fuel) == (
            uav.node,
            uav.fuel,
        )
        assert sum(call.waiting for call in uav.calls) == sum(uav.queues.values())
        offers = [call.action for call in uav.calls]
        offers += [uav.towards_refuelling, *map(uav.towards, uav.queues)]
        assert all(offer in jobs for offer in offers if offer)
        assert all(job.fuel < uav.fuel or job.kind == "refuel" for job in jobs)
        choices = [*jobs, None, uav.wait(2)]
        return choices[int(uav.random() * len(choices))]

    first = measure(anything, "campus", set=SERVICE, replications=2, warmup=0)
    assert first["customers"]["completed"] > 0
    assert first == measure(anything, "campus", set=SERVICE, replications=2, warmup=0)


def test_an_object_remembers_nothing_of_another_replication():
    class Tiring:
        def __init__(self, stamina=300):
            self.stamina = stamina

        def __call__(self, uav):
            self.stamina -= 1
            return uav.greedy if self.stamina > 0 else None

    result = skyrelay.compare("star", [Tiring(), Tiring], horizon=200, replications=3)
    first, second = result["policies"]
    assert (first["name"], second["name"]) == ("Tiring 1", "Tiring 2")
    assert first["reward_rate"] == second["reward_rate"]


def test_a_class_is_made_anew_for_each_replication():
    made = []

    class Counting:
        def __init__(self):
            made.append(self)
            self.latest = 0

        def __call__(self, uav):
            assert uav.time >= self.latest
            self.latest = uav.time
            return uav.greedy

    measure(Counting, replications=3)
    assert len(made) == 3


def test_a_policys_exception_is_raised_as_it_is():
    with pytest.raises(ZeroDivisionError):
        skyrelay.sweep("line", {"fleet.uavs": "1..3"}, lambda uav: 1 / 0)
    with pytest.raises(TypeError, match="must return an Action or None, not 'fly'"):
        measure(lambda uav: "fly")
    with pytest.raises(skyrelay.InputError, match="unknown node `Nowhere`"):
        measure(lambda uav: uav.towards("Nowhere"))


def test_an_illegal_action_names_the_policy_the_time_and_the_reason():
    kept = []

    def stubborn(uav):
        kept.append((uav, uav.jobs[0]))
        return kept[0][1]

    with pytest.raises(skyrelay.RunError, match=r"`stubborn`.* at time .*another node"):
        measure(stubborn)
    with pytest.raises(RuntimeError, match="only during the decision"):
        kept[0][0].observe()


def whole_orders(uav):
    for call in uav.calls:
        if call.order and call.rivals < call.waiting:
            return call.order
    return uav.refuel_at() if uav.fuel < uav.tank / 2 else None


@pytest.fixture(scope="module")
def streets():
    options = {"trips_per_day": 200, "uavs": 8, "section_length": 40, "pads": 8}
    return skyrelay.import_map("examples/campus/paths.geojson", **options).scenario


def test_greedy_steers_its_own_orders_in_real_flight(streets):
    follower = measure(lambda uav: uav.greedy, streets, replications=3)
    assert follower == measure("greedy", streets, replications=3)


def test_an_order_is_one_event_however_many_sections_it_crosses(streets):
    found = measure(whole_orders, streets, replications=3, warmup=0)
    assert found["customers"]["unfinished"] == 0
    assert found["events"] < 7 * found["customers"]["arrived"]
    assert found["service_rate"]["mean"] * 3 * 500 > 10 * found["customers"]["arrived"]


def test_an_escort_ends_at_the_node_that_it_names():
    def to_the_junction(uav):
        for call in uav.calls:
            if "H" in call.path[1:] and (escort := call.escort_to("H")):
                assert (escort.kind, escort.node, escort.reward) == ("escort", "H", 1)
                offered.append(escort)
        return uav.greedy

    offered = []
    measure(to_the_junction)
    assert offered
    with pytest.raises(skyrelay.InputError, match="`R1` is not ahead on the walk"):
        measure(lambda uav: uav.calls[0].escort_to("R1") if uav.calls else None)


def test_only_a_policy_that_redirects_is_asked_about_busy_uavs(streets):
    def policy(uav):
        seen.add(uav.activity)
        is_free = uav.activity in ("resting", "hovering") or uav.fuel > uav.tank / 2
        return whole_orders(uav) if is_free else None

    seen = set()
    measure(policy, streets, replications=2)
    assert seen == {"resting", "hovering"}
    policy.redirects = True
    measure(policy, streets, replications=2)
    assert seen == {"resting", "hovering", "flying", "refuelling"}
