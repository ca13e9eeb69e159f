"""Running from a torpedo: a chase takes the place of its timetable (EX-32, EX-R13)."""

from fracas.engine import Board, Modifier, Position, query, step
from fracas.rulesets.expanse.choices import confirm
from fracas.rulesets.expanse.crew import attempt, piloting
from fracas.rulesets.expanse.doctrine import doctrine_of
from fracas.rulesets.expanse.grapples import body_of
from fracas.rulesets.expanse.rolls import THREE_DICE, Test, drama_die
from fracas.rulesets.expanse.standing import attacks_on
from fracas.rulesets.expanse.state import Attack, Fleet, Ship, Ships
from fracas.rulesets.expanse.terms import HEAD_START, TINY, Role

TORPEDO_BONUS = 2


def run_from_torpedoes(t: Board, fleet: Fleet, ships: Ships) -> None:
    if t.attended or fleet.has_outrunning or any(doctrine_of(ship).takes_initiative for ship in ships):
        _run(t, fleet, ships)


@step("EX-32")
def _run(t: Board, fleet: Fleet, ships: Ships) -> None:
    def choose(ship: Ship) -> bool:
        prompt = "run from the torpedoes just launched at it?"
        return confirm(t, ship, "EX-32", prompt, lambda: doctrine_of(ship).outruns(t, ship), ship.orders.outrun)

    targets = [ship for ship in ships if _is_launched_at(t, ship)]
    runners = tuple(ship.name for ship, runs in zip(targets, t.together(choose, targets), strict=True) if runs)
    for launcher in fleet.ships.values():
        _chase_with_torpedoes(t, launcher, runners)


@query
def _is_launched_at(p: Position, ship: Ship) -> bool:
    return any(attack.launched and not attack.flown for _, attack in attacks_on(p, ship))


@step("EX-R13")
def _chase_with_torpedoes(t: Board, launcher: Ship, runners: tuple[str, ...]) -> None:
    attacks = []
    for attack in t[launcher.attacks]:
        lead = (
            HEAD_START[attack.launched]
            if attack.launched and not attack.flown and attack.at in runners
            else attack.lead
        )
        attacks.append(attack if lead is None else attack._replace(lead=_race(t, launcher, attack, lead)))
    t[launcher.attacks] = tuple(attacks)


@step("EX-32", "EX-R13")
def _race(t: Board, launcher: Ship, torpedo: Attack, lead: int) -> int:
    """The lead that is left after one round."""
    ship, tn = launcher.fleet.ships[torpedo.at], launcher.options.chase_tn
    named = {"weapon": torpedo.weapon, "launcher": launcher}
    flight = Test(THREE_DICE, drama_die, piloting(t, ship), tn)
    lead += attempt(t, ship, Role.PILOT, flight, "EX-32", "{ship} runs from {launcher}'s {weapon}", **named)
    modifiers = Modifier(TORPEDO_BONUS, "torpedo"), Modifier(body_of(t, ship).size - TINY, "smaller")
    if drama := t.roll(Test(THREE_DICE, drama_die, modifiers, tn), "EX-32", launcher.side, "The torpedo gives chase"):
        lead -= drama + TORPEDO_BONUS
    t.tell("EX-R13", "{ship} leads it by {lead}" if lead > 0 else "It catches {ship}", ship=ship, lead=lead)
    return max(0, lead)
