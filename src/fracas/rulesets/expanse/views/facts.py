"""The facts that a battle ends in."""

from collections.abc import Callable
from functools import partial

from fracas.engine import Fact, Headline, Part, Position, fact_of, query
from fracas.rulesets.expanse.rules.crew import is_out
from fracas.rulesets.expanse.rules.standing import active_ships, is_hidden_from, lock_on
from fracas.rulesets.expanse.rules.state import Fleet, Person, Ship
from fracas.rulesets.expanse.rules.terms import TAKEN_OUT, Status

_MOST_SHIPS_IN_HEADLINES = 8


def winner(p: Position, fleet: Fleet) -> str:
    sides = {ship.side for ship in active_ships(p, fleet)}
    return sides.pop() if len(sides) == 1 else "none"


def total_losses(p: Position, ship: Ship) -> int:
    return sum(p[stacks] for stacks in ship.losses.values()) + p[ship.reactor_offline] + len(p[ship.weapons_offline])


def _is_lost(ship: Ship, person: Person, p: Position) -> bool:
    """Taken out, or aboard a ship that was destroyed."""
    return is_out(p, person) | (p[ship.status] == Status.DESTROYED)


@query
def _in_flight(p: Position, ship: Ship) -> int:
    return sum(bool(attack.launched) for attack in p[ship.attacks])


def facts_of(fleet: Fleet, rounds: Part[int]) -> dict[str, Fact]:
    facts: dict[str, Fact] = {
        "winner": lambda p: winner(p, fleet),
        "rounds": fact_of(rounds),
        "torpedoes_in_flight": lambda p: sum(_in_flight(p, ship) for ship in fleet.ships.values()),
    }
    for ship in fleet.ships.values():
        facts |= {f"ships.{ship.name}.{name}": fact for name, fact in _ship_facts(ship).items()}
    return facts | {f"ranges.{one}.{other}": fact_of(pair.range) for (one, other), pair in fleet.pairs.items()}


def _ship_facts(ship: Ship) -> dict[str, Fact]:
    def is_offline(weapon: str) -> Callable[[Position], bool]:
        return lambda p: weapon in p[ship.weapons_offline]

    facts: dict[str, Fact] = {
        "status": fact_of(ship.status),
        "taken_out": lambda p: p[ship.status] in TAKEN_OUT,
        "grappled": lambda p: bool(lock_on(p, ship)),
        "hits_taken": fact_of(ship.hits_taken),
        **{f"losses.{kind}": fact_of(stacks) for kind, stacks in ship.losses.items()},
        "losses.weapon_offline": lambda p: len(p[ship.weapons_offline]),
        "losses.reactor_offline": fact_of(ship.reactor_offline),
        "losses.total": lambda p: total_losses(p, ship),
        "repair_progress": fact_of(ship.repair_progress),
        **{f"weapons.{name}.offline": is_offline(name) for name in ship.weapons},
    }
    if ship.crew:
        facts["crew_taken_out"] = lambda p: sum(is_out(p, person) for person in ship.crew)
        facts["crew_lost"] = lambda p: sum(_is_lost(ship, person, p) for person in ship.crew)
    for person in ship.crew:
        facts[f"crew.{person.name}.condition"] = fact_of(person.condition)
        facts[f"crew.{person.name}.lost"] = partial(_is_lost, ship, person)
        facts[f"crew.{person.name}.fortune"] = fact_of(person.fortune)
    return facts


def secret_from(p: Position, fleet: Fleet, seat: str) -> set[str]:
    others = [ship for ship in fleet.ships.values() if ship.side != seat]
    secrets = {f"ships.{ship.name}.crew.{person.name}.fortune" for ship in others for person in ship.crew}
    for ship in (ship for ship in others if is_hidden_from(p, ship, seat)):
        secrets |= {f"ships.{ship.name}.{name}" for name in _ship_facts(ship)}
        secrets |= {f"ranges.{one}.{other}" for one, other in fleet.pairs if ship.name in (one, other)}
    return secrets


def headlines(fleet: Fleet) -> list[Headline]:
    lines = [Headline("winner", "Winner"), Headline("rounds", "Rounds fought")]
    for ship in list(fleet.ships.values())[:_MOST_SHIPS_IN_HEADLINES]:
        lines.append(Headline(f"ships.{ship.name}.status", f"Fate of {ship.name}"))
        if ship.crew:
            lines.append(
                Headline(f"ships.{ship.name}.crew_lost", f"Named crew of {ship.name} lost with it or taken out")
            )
    return lines
