import pytest

import fracas
from fracas.analysis.budget import Budget
from fracas.analysis.scouting import varies
from fracas.scenarios.loading import battle_of


@pytest.mark.parametrize(("example", "is_varied"), [("crossroads", True), ("trouble-at-vesta", False)])
def test_a_long_battle_of_many_units_varies_and_a_short_one_does_not(example, is_varied):
    assert varies(battle_of(fracas.load(example)), 16, Budget()) is is_varied


def test_exact_odds_of_a_varied_battle_are_tried_only_if_they_are_asked_for(monkeypatch):
    class Tried(Exception):
        pass

    def tried(*args):
        raise Tried

    monkeypatch.setattr("fracas.analysis.exact.exact_weights", tried)
    assert fracas.odds("crossroads", "winner", precision=0.4, seed=1).method == "simulated"
    with pytest.raises(Tried):
        fracas.odds("crossroads", "winner", exact=True)
