"""The `[doctrines]` table, which says who takes each side's open decisions."""

from collections.abc import Mapping

from fracas.engine import Battle, Context
from fracas.engine.stakes import sides_of
from fracas.names import named, respelt


def choose_doctrines(battle: Battle, written: Mapping[str, str], context: Context) -> None:
    sides, doctrines, chosen = sides_of(battle), battle.doctrines(), dict[str, str]()
    for key, name in written.items():
        field, side = ("doctrines", key), respelt(key, sides)
        if side in chosen:
            context.fault(field, f'is the same side as "{side}", which is given too')
        chosen[side] = respelt(name, doctrines)
        context.known(field, "side", side, sides)
        context.known(field, "doctrine", chosen[side], doctrines)
    context.stop_if_faulty()
    battle.chosen_doctrines = {side: doctrines[name] for side, name in chosen.items()}


def all_sides_at(battle: Battle, level: str) -> dict[str, str]:
    """The table that gives every side one doctrine."""
    return dict.fromkeys(sides_of(battle), named("level", level, battle.doctrines()))


def doctrines_kept(battle: Battle, sequel: Battle) -> dict[str, str]:
    """The table for a battle among the survivors, in which some sides may be missing."""
    names = {doctrine: name for name, doctrine in reversed(list(battle.doctrines().items()))}
    return {side: names[doctrine] for side, doctrine in battle.chosen_doctrines.items() if side in sides_of(sequel)}
