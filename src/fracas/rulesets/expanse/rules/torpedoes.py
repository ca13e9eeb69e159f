"""Running from a torpedo: a chase takes the place of its timetable (EX-32, EX-R13)."""

from fracas.engine import Board, Modifier, NoOrder, Position, YesOrNo, ordered, query, step
from fracas.rulesets.expanse.rules.asks import ShipAsk
from fracas.rulesets.expanse.rules.crew import attempt, piloting
from fracas.rulesets.expanse.rules.grapples import body_of
from fracas.rulesets.expanse.rules.rolls import THREE_DICE, Test, drama_die
from fracas.rulesets.expanse.rules.standing import attacks_on
from fracas.rulesets.expanse.rules.state import Attack, Fleet, Ship, Ships
from fracas.rulesets.expanse.rules.terms import HEAD_START, TINY, Role

TORPEDO_BONUS = 2


class Outrun(ShipAsk[bool], YesOrNo):
    rule = "EX-32"
    question = "{ship}: run from the torpedoes just launched at it?"

    def arises(self, p: Position) -> bool:
        return _is_launched_at(p, self.ship) and not self.ship.effects.forbidden_by(p, "flee")

    def order(self, p: Position) -> bool | NoOrder:
        return ordered(self.ship.orders.outrun)


def run_from_torpedoes(t: Board, fleet: Fleet, ships: Ships) -> None:
    if fleet.has_outrunning or not t.declines(*map(Outrun, fleet.ships.values())):
        _run(t, fleet, ships)


@step("EX-32")
def _run(t: Board, fleet: Fleet, ships: Ships) -> None:
    runners = tuple([outrun.ship.name for outrun, _ in t.offer(map(Outrun, ships))])
    for launcher in fleet.ships.values():
        if runners or _is_chasing(t, launcher):
            _chase_with_torpedoes(t, launcher, runners)


@query
def _is_chasing(p: Position, launcher: Ship) -> bool:
    return any(attack.lead is not None for attack in p[launcher.attacks])


@query
def _is_launched_at(p: Position, ship: Ship) -> bool:
    return any(attack.launched and not attack.flown for _, attack in attacks_on(p, ship))


@step("EX-R13")
def _chase_with_torpedoes(t: Board, launcher: Ship, runners: tuple[str, ...]) -> None:
    attacks = []
    for attack in t[launcher.attacks]:
        lead = attack.lead
        if attack.launched and not attack.flown and attack.at in runners:
            lead = HEAD_START[attack.launched]
        attacks.append(attack if lead is None else attack._replace(lead=_race(t, launcher, attack, lead)))
    t[launcher.attacks] = tuple(attacks)


@step("EX-32", "EX-R13")
def _race(t: Board, launcher: Ship, torpedo: Attack, lead: int) -> int:
    """The lead that is left after one round."""
    ship, tn = launcher.fleet.ships[torpedo.at], launcher.options.chase_tn
    weapon = launcher.weapons[str(torpedo.weapon)]
    flight, what = Test(THREE_DICE, drama_die, piloting(t, ship), tn), "{ship} runs from {launcher}'s {weapon}"
    named = {"weapon": weapon, "launcher": launcher}
    lead += attempt(t, ship, Role.PILOT, flight, "EX-32", what, launcher, weapon, label="flight", **named)
    modifiers = Modifier(TORPEDO_BONUS, "torpedo"), Modifier(body_of(t, ship).size - TINY, "smaller")
    with t.acting(launcher, on=ship, using=weapon):
        chase = Test(THREE_DICE, drama_die, modifiers, tn)
        drama = t.roll(chase, "EX-32", launcher.side, "The torpedo gives chase", label="torpedo")
    if drama:
        lead -= drama + TORPEDO_BONUS
    t.tell("EX-R13", "{ship} leads it by {lead}" if lead > 0 else "It catches {ship}", ship=ship, lead=lead)
    return max(0, lead)
