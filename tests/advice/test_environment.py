import copy
import pickle

import pytest
from pettingzoo.test import api_test, seed_test

import fracas

EXAMPLES = ["trouble-at-vesta", "frigates-at-vesta", "fan-council-battle", "crossroads", "ridge-patrol"]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("example", EXAMPLES)
def test_pettingzoo_accepts_it(example, capsys):
    api_test(fracas.Environment(fracas.load(example, set={"rounds": 1})), num_cycles=10)
    assert "Passed API test" in capsys.readouterr().out


def test_a_seed_repeats_an_episode():
    seed_test(lambda: fracas.Environment("airlock-duel"), num_cycles=10)


def test_the_winner_is_rewarded():
    env, rewards = fracas.Environment("airlock-duel"), {}
    env.reset(seed=1)
    with pytest.raises(fracas.IllegalAnswer, match="masked"):
        env.step(63)
    for agent in env.agent_iter():
        _, rewards[agent], over, _, info = env.last()
        env.step(None if over else info["doctrine"])
    winner = env.game.view(None).facts["winner"]
    assert rewards == {seat: 1 if seat == winner else -1 for seat in env.game.seats}


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_alike_and_apart(copied):
    def step(env):
        env.step(env.last()[4]["doctrine"])
        return env.game.export(None)

    (env := fracas.Environment("frigates-at-vesta")).reset(seed=1)
    before, twin = step(env), copied(env)
    ahead = [step(twin) for _ in range(4)]
    assert env.game.export(None) == before
    assert [step(env) for _ in range(4)] == ahead
