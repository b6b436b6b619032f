import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import skyrelay
from skyrelay.gym import Env, VectorEnv

NAMES = ["skyrelay/Fleet-v0", "skyrelay/Pipeline-v0", "skyrelay/Grid-v0"]


def play(env, choose=lambda observation, info: info["advice"], seed=None):
    """An episode's discounted reward, and its time."""
    (observation, info), ended = env.reset(seed=seed), False
    total, time, weight = 0.0, 0.0, 1.0
    while not ended:
        observation, reward, *ends, info = env.step(choose(observation, info))
        assert not info["illegal"]
        total, time = total + weight * reward, time + info["elapsed"]
        weight, ended = weight * env.discount, any(ends)
    return total, time


def assert_agrees(samples, truth, error=0.0):
    noise = 3.3 * np.hypot(np.std(samples) / np.sqrt(len(samples)), error)
    assert abs(np.mean(samples) - truth) < noise < 0.1 * abs(truth)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NAMES)
def test_gymnasiums_checker_passes(name):
    check_env(gymnasium.make(name).unwrapped)


@pytest.mark.parametrize(
    ("scenario", "changes"),
    [
        ("ring", {}),
        ("campus", {"fleet.pilots": 5, "patience.mean": 9, "hourly": [2] * 24}),
    ],
)
def test_a_policy_earns_in_a_fleets_environment_what_it_earns_in_simulate(
    scenario, changes
):
    def last_legal(mask):
        return int(np.flatnonzero(mask)[-1])

    def choose(_, info):
        return last_legal(info["action_mask"])

    def policy(uav):
        return uav.action(last_legal(uav.observe()[1]))

    env = Env(scenario, set=changes, horizon=1440, evaluation=True)
    rewards, times = zip(play(env, choose, seed=5), play(env, choose), strict=True)
    run = {"horizon": 1440, "warmup": 0, "replications": 2, "seed": 5}
    [found] = skyrelay.simulate(scenario, policy, set=changes, **run)["policies"]
    assert times == pytest.approx([1440, 1440])
    assert sum(rewards) / sum(times) == pytest.approx(
        found["reward_rate"]["mean"], rel=1e-9
    )
    other = Env(scenario, set=changes, horizon=1440)
    assert play(other, choose, seed=5)[0] != rewards[0]


@pytest.mark.parametrize("scenario", ["ring", "campus"])
def test_greedys_advice_earns_what_greedy_does(scenario):
    env = Env(scenario, horizon=2000, evaluation=True)
    rates = [play(env, seed=5 if first else None)[0] / 2000 for first in [1] + [0] * 9]
    run = {"horizon": 2000, "warmup": 0, "replications": 10, "seed": 5}
    [found] = skyrelay.simulate(scenario, "greedy", **run)["policies"]
    assert np.mean(rates) == pytest.approx(found["reward_rate"]["mean"], rel=0.02)


@pytest.mark.parametrize("changes", [{}, {"costs.0": 2}])
def test_greedy_costs_in_the_pipelines_environment_what_it_costs_in_simulate(changes):
    env = Env("pipeline-4", set=changes)
    costs = [-play(env, seed=seed)[0] for seed in range(2000)]
    [found] = skyrelay.simulate("pipeline-4", "greedy", set=changes)["policies"]
    assert_agrees(
        costs,
        found["cost"]["mean"],
        (found["cost"]["high"] - found["cost"]["mean"]) / 1.96,
    )


def test_the_grids_optimal_policy_earns_the_textbooks_value():
    actions = ["up", "right", "down", "left", "exit"]
    best = [actions.index(action) for action in skyrelay.solve("grid").policy]
    env = Env("grid")
    assert_agrees(
        [play(env, lambda state, _: best[state], seed)[0] for seed in range(2000)],
        0.705308,
    )


@pytest.mark.parametrize("name", NAMES)
def test_a_vector_steps_as_its_environments_do_and_begins_anew(name):
    vector, single = (
        gymnasium.make_vec(name, 3, horizon=30),
        gymnasium.make(name, horizon=30),
    )
    assert isinstance(vector, VectorEnv)
    (observations, info), (observation, _) = vector.reset(seed=2), single.reset(seed=2)
    vector.action_space.seed(1)
    is_first, ends = True, 0
    for _ in range(300):
        assert observations in vector.observation_space
        assert not is_first or np.array_equal(observations[0], observation)
        actions = (
            np.asarray(vector.action_space.sample()) + 1
        ) % vector.single_action_space.n
        legal = info["action_mask"][range(3), actions]
        observations, rewards, terminated, truncated, info = vector.step(actions)
        if is_first:
            observation, reward, *ended, _ = single.step(actions[0])
            assert (reward, info["illegal"][0]) == (rewards[0], not legal[0])
            is_first = not any(ended)
        ends += sum(terminated | truncated)
    assert ends > 6


def test_a_vector_on_several_threads_plays_the_same_episodes():
    def rewards(count):
        vector = VectorEnv("ring", count)
        _, info = vector.reset(seed=3)
        for _ in range(200):
            _, reward, *_, info = vector.step(info["advice"])
            yield list(reward[:100])

    assert list(rewards(300)) == list(rewards(100))


def test_misuse_is_refused():
    env = Env("line")
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset()
    with pytest.raises(skyrelay.InputError, match="action: must be from 0"):
        env.step(99)
    with pytest.raises(skyrelay.InputError, match="num_envs"):
        VectorEnv("line", 10**9)
