import pytest

import fracas
from fracas.errors import BadInput
from fracas.games.game import Game
from fracas.scenarios.loading import battle_of
from fracas.scenarios.sequels import sequel_of

FRIGATE = {"size": "large", "weapons": {"keel": "rail-gun", "fore": "pdc"}}
DUEL = {"ruleset": "expanse", "rounds": 3, "ships": {"a": FRIGATE | {"side": "Red Fleet"}, "b": FRIGATE}}
BOOK = "by-the-book"


def story(changes):
    return [event.text for event in fracas.run(fracas.load(DUEL, set=changes), seed=1).events]


def test_a_side_plays_by_the_doctrine_named_for_it_however_either_is_spelt():
    assert story({"doctrines": {"red-fleet": "By the Book"}}) == story({"ships.a.doctrine": BOOK}) != story({})


def test_standard_is_the_default():
    assert story({"doctrines.b": "standard"}) == story({})


def test_a_ships_own_doctrine_comes_before_its_sides_and_that_before_the_scenarios():
    assert story({"doctrines.b": BOOK, "ships.b.doctrine": "competent"}) == story({})
    assert story({"doctrine": BOOK, "doctrines.b": "standard"}) == story({"ships.a.doctrine": BOOK})


@pytest.mark.parametrize(
    ("table", "key", "word"),
    [
        ({"blue": "standard"}, "blue", "Red Fleet"),
        ({"b": "standrad"}, "b", "standard"),
        ({"b": "standard", "B": BOOK}, "B", "same side"),
    ],
)
def test_a_wrong_entry_is_refused_at_its_field(table, key, word):
    with pytest.raises(BadInput) as refusal:
        fracas.load(DUEL | {"doctrines": table})
    (fault,) = refusal.value.faults
    assert fault.field == ("doctrines", key)
    assert word in fault.cause


def test_a_games_level_is_saved_with_it(tmp_path):
    Game.create(DUEL, tmp_path / "duel.fracas", players={"b": "computer"}, level=BOOK).close()
    with Game.open(tmp_path / "duel.fracas") as game:
        assert game.standpoint(None).scenario.data["doctrines"] == {"Red Fleet": BOOK, "b": BOOK}
    with pytest.raises(BadInput, match="level"):
        Game.create(DUEL, level="grandmaster")


def test_survivors_keep_their_doctrines():
    scenario = fracas.load(DUEL | {"doctrines": {"B": BOOK}})
    assert sequel_of(scenario, battle_of(scenario).state.start()).data["doctrines"] == {"b": BOOK}
