"""Step 3: one opposed test among all ships, for a bonus to defense or attack."""

from fracas.engine import NO_ORDER, Board, Modifier, Position, query, step
from fracas.rulesets.expanse.choices import ask, confirm
from fracas.rulesets.expanse.crew import contend, guidance, skill
from fracas.rulesets.expanse.doctrine import doctrine_of
from fracas.rulesets.expanse.rolls import THREE_DICE, Entrant, Test, margin_and_drama
from fracas.rulesets.expanse.standing import sensors_of
from fracas.rulesets.expanse.state import Ship, Ships
from fracas.rulesets.expanse.terms import Guided, Role, Warfare

EW_TN = 11


@step("EX-21", "EX-R9")
def electronic_warfare(t: Board, ships: Ships) -> None:
    joining = t.together(lambda ship: _joins(t, ship, ships), ships)
    if not (entrants := [_entrant(t, ship) for ship, joins in zip(ships, joining, strict=True) if joins]):
        return
    t.subheading("EX-21", "Electronic warfare")
    if victory := contend(t, Role.SENSORS, entrants, "EX-21", "Electronic warfare by {ship}"):
        winner, drama = victory
        sharing = tuple(
            ship for ship in ships if ship is winner or (ship.options.ew_shared and ship.side == winner.side)
        )
        _divide_bonus(t, winner, (drama + 1) // 2, sharing)
    else:
        t.tell("EX-21", "Nobody gains an electronic edge")


def _joins(t: Board, ship: Ship, ships: Ships) -> bool:
    """Staying out can only help an ally to win, so a lone ship is not asked."""
    if ship.orders.ew is None and not any(ally in ships for ally in ship.allies):
        return True
    order = None if ship.orders.ew is None else ship.orders.ew is not Warfare.OFF
    return confirm(t, ship, "EX-21", "take part in electronic warfare?", lambda: True, order)


@query
def _entrant(p: Position, ship: Ship) -> Entrant:
    sensors = Modifier(sensors_of(p, ship, p[ship.posture].blinded), "Sensors")
    modifiers = *skill(p, ship, Role.SENSORS), sensors, guidance(p, ship, Guided.EW)
    return Entrant(ship, Test(THREE_DICE, margin_and_drama, modifiers, EW_TN), ship.skills[Role.SENSORS])


@step("EX-22")
def _divide_bonus(t: Board, winner: Ship, bonus: int, sharing: Ships) -> None:
    ordered = {Warfare.DEFENSE: bonus, Warfare.ATTACK: 0, Warfare.SPLIT: (bonus + 1) // 2}
    defense = ask(
        t, winner, "EX-22", f"how much of its +{bonus} goes to defense, leaving the rest to attack?", range(bonus + 1),
        lambda: doctrine_of(winner).ew_defense(t, winner, bonus),
        ordered.get(winner.orders.ew or Warfare.OFF, NO_ORDER),
        label=lambda defense: _shares(defense, bonus - defense),
    )  # fmt: skip
    whose = " for its whole side" if len(sharing) > 1 else ""
    t.tell("EX-22", "{ship} wins: {shares}{whose}", ship=winner, shares=_shares(defense, bonus - defense), whose=whose)
    for ship in sharing:
        t[ship.posture] = t[ship.posture]._replace(ew_defense=defense, ew_attack=bonus - defense)


def _shares(defense: int, attack: int) -> str:
    shares = (defense, "to its defenses"), (attack, "to the TN to evade its attacks")
    return " and ".join(f"+{share} {use}" for share, use in shares if share)
