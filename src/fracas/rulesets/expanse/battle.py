"""The sequence of play (EX-1)."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

from fracas.engine import Battle, Block, Board, Fact, Headline, Part, Position, State, query, step, too_few_sides
from fracas.rulesets.expanse import facts, view
from fracas.rulesets.expanse.attacks import weapon_attacks
from fracas.rulesets.expanse.command import command, forget_stunts, spend_held_sp
from fracas.rulesets.expanse.damage import attack_damage
from fracas.rulesets.expanse.damage_control import damage_control
from fracas.rulesets.expanse.defenses import defensive_actions
from fracas.rulesets.expanse.doctrine import doctrine_of
from fracas.rulesets.expanse.electronic_warfare import electronic_warfare
from fracas.rulesets.expanse.maneuvers import maneuvers
from fracas.rulesets.expanse.scenario import USUAL_FORTUNE, USUAL_ROUNDS, Scenario
from fracas.rulesets.expanse.standing import active_ships
from fracas.rulesets.expanse.state import Fleet, Ship
from fracas.rulesets.expanse.survivors import FLYING, survivors
from fracas.rulesets.expanse.terms import Status

# Ship-rounds that a few seconds will sample: with doctrine that weighs the position, and with none.
_WORK_WITH_THOUGHT, _WORK_BY_ROTE = 20_000, 400_000
_FEWEST_TRIALS = 20


@step("EX-1", "EX-R2")
def fight_round(t: Board, fleet: Fleet) -> None:
    """All ships finish a step before the next begins."""
    starters = active_ships(t, fleet)
    command(t, starters)
    spend_held_sp(t, fleet, before_step=2)
    maneuvers(t, starters)
    ships = active_ships(t, fleet)
    spend_held_sp(t, fleet, before_step=3)
    electronic_warfare(t, ships)
    spend_held_sp(t, fleet, before_step=4)
    weapon_attacks(t, fleet, ships)
    spend_held_sp(t, fleet, before_step=5)
    defensive_actions(t, fleet, ships)
    spend_held_sp(t, fleet, before_step=6)
    attack_damage(t, fleet, ships)
    spend_held_sp(t, fleet, before_step=7)
    damage_control(t, ships)
    forget_stunts(t, starters)


@step("EX-R24")
def arrive(t: Board, ship: Ship) -> None:
    if t[ship.status] == Status.NOT_ARRIVED:
        t[ship.status] = Status.ACTIVE
        t.tell("EX-R24", "{ship} arrives, for {side}", ship=ship, side=ship.side)


@query
def is_over(p: Position, fleet: Fleet) -> bool:
    """EX-R3: at most one side is left, counting ships yet to arrive, and no torpedo is flying."""
    sides = {ship.side for ship in fleet.ships.values() if p[ship.status] in (Status.ACTIVE, Status.NOT_ARRIVED)}
    return len(sides) < 2 and not any(p[ship.attacks] for ship in fleet.ships.values())


def _affordable_trials(fleet: Fleet, rounds: int) -> int:
    ships = fleet.ships.values()
    work = _WORK_WITH_THOUGHT if any(doctrine_of(ship).takes_initiative for ship in ships) else _WORK_BY_ROTE
    # A ship has about six weapons and named crew. In a large fleet it is the pairs that take the time.
    bulk = max(len(ships), sum(len(ship.weapons) + len(ship.crew) for ship in ships) // 6)
    trials = work // (bulk * max(1, len(ships) // 6) * min(rounds, 12))
    return min(Battle.usual_trials, trials // 100 * 100 or max(_FEWEST_TRIALS, trials // 10 * 10))


class SpaceBattle(Battle):
    def __init__(self, scenario: Scenario, state: State, fleet: Fleet, special_rounds: Mapping[int, Fleet]) -> None:
        self.scenario, self.state, self.fleet, self.special_rounds = scenario, state, fleet, special_rounds
        self.seats = tuple(dict.fromkeys(ship.side for ship in fleet.ships.values()))
        self.last_round = scenario.rounds or USUAL_ROUNDS
        self.rounds = state.tally("rounds", 0)
        self.usual_trials = _affordable_trials(fleet, self.last_round)

    def fight(self, t: Board) -> None:
        for number in range(1, self.last_round + 1):
            fleet = self.special_rounds.get(number, self.fleet)
            t.heading("EX-1", "Round {number}", number=number)
            t[self.rounds] = number
            for ship in fleet.ships.values():
                if ship.arrives == number > 1:
                    arrive(t, ship)
            fight_round(t, fleet)
            if t.listening:
                view.tell_status(t, fleet)
            if is_over(t, self.fleet):
                return

    def facts(self) -> Mapping[str, Fact]:
        return facts.facts_of(self.fleet, self.rounds)

    def headlines(self) -> Sequence[Headline]:
        return facts.headlines(self.fleet)

    def known_facts(self, p: Position, seat: str) -> Iterable[str]:
        secrets = facts.secret_from(self.fleet, seat)
        return [name for name in self.facts() if name not in secrets]

    def guess(self, p: Position, seat: str, random: Random) -> Mapping[Part[Any], object]:
        """Enemies are taken to have ammo to spare, and the usual Fortune."""
        enemies = [ship for ship in self.fleet.ships.values() if ship.side != seat]
        guesses: dict[Part[Any], object] = {person.fortune: USUAL_FORTUNE for ship in enemies for person in ship.crew}
        return guesses | {weapon.ammo: None for ship in enemies for weapon in ship.weapons.values() if weapon.ammo}

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        return view.situation(p, self.fleet, seat)

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        return view.outcome(p, self.fleet, p[self.rounds], seat)

    def survivors(self, p: Position) -> dict[str, Any]:
        return survivors(p, self.scenario, self.fleet, p[self.rounds])

    def no_fight_left(self, p: Position) -> str | None:
        return too_few_sides(ship.side for ship in self.fleet.ships.values() if p[ship.status] in FLYING)
