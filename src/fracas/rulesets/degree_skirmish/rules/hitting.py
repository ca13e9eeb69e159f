"""The rolls of one attack on one victim, and how each seat sees them."""

from functools import partial
from typing import NamedTuple

from fracas.engine import Position, Table, retold_to, rule
from fracas.engine.events import faces_only
from fracas.rulesets.degree_skirmish.rules.knowledge import ALL, ALLY, NAME, NOTHING, OUTSIDE, Insight, insight
from fracas.rulesets.degree_skirmish.rules.lines import Hit
from fracas.rulesets.degree_skirmish.rules.rolls import D10, HIT, SUCCESS, Glimpse, Level, Term, Terms, d10, verdict
from fracas.rulesets.degree_skirmish.rules.state import Setting, Unit, Weapon, World
from fracas.rulesets.degree_skirmish.scenario.options import FailedPenetration

FOUND_HAZARD = "DS-37"
_ARMED = "{attacker} attacks {victim}{with_weapon}"
_AGAIN = "The penetrating attack on {victim}"
_DEFENDS = "{victim} defends against penetration"
_UNSEEN = "the effect is not seen"


class Blow(NamedTuple):
    """One attack on one victim. The environment's has no attacker, and its `weapon` names its cause."""

    rule: str
    attacker: Unit | None
    weapon: Weapon
    victim: Unit
    #: Before the victim's cover and OPs.
    level: Level
    distance: int = 0
    surprise: bool = False
    #: Who throws the die. To be asked is to learn of the victim, so the game master throws for a seat that has not.
    roller: str | None = None
    #: Which of its rule's rolls it is, where the rule cites several.
    label: str = ""

    @property
    def roll_name(self) -> str:
        return f"{self.rule} {self.label}".strip()

    @property
    def is_resumed(self) -> bool:
        """Whether it was under way where the battle is picked up, and so has all its effects in its level."""
        return self.rule == "DS-4" and not self.attacker


class Onlooker(NamedTuple):
    seat: str
    of_attacker: Insight
    of_victim: Insight


def onlookers(p: Position, world: World, blow: Blow) -> tuple[Onlooker, ...]:
    """The seats that know of the victim. The environment's attacks show only to its allies."""
    found = []
    for seat, eyes in world.viewpoints.items():
        of_victim = insight(p, world, eyes, blow.victim)
        of_environment = ALL if of_victim >= (ALL if blow.rule == FOUND_HAZARD else ALLY) else NOTHING
        of_attacker = insight(p, world, eyes, blow.attacker) if blow.attacker else of_environment
        if of_victim:
            found.append(Onlooker(seat, of_attacker, of_victim))
    return tuple(found)


@rule("DS-4", "DS-42", "DS-R6")
def roll_to_hit(t: Table, setting: Setting, blow: Blow, opposed: Terms, watching: tuple[Onlooker, ...]) -> Hit | None:
    """A hit does as much damage as its face. A natural 1 does none itself, but may go through to the back line."""
    if not (face := _attack_roll(t, setting, blow, opposed, watching, _ARMED)):
        return None
    if face > 1 or blow.weapon.penetrating:
        return Hit(face, blow.weapon.penetrating)
    watching = tuple(onlooker for onlooker in watching if onlooker.of_victim >= OUTSIDE)
    with t.acting(blow.victim, on=blow.attacker, using=blow.attacker and blow.weapon, distance=blow.distance):
        parried = _defense_roll(t, setting, blow.victim, watching)
    own = tuple([term for term in blow.level.own if not term.is_invested])
    opposed += (Term(-parried, "target's defense", OUTSIDE),) if parried else ()
    second = blow._replace(rule="DS-42", label="attack", level=Level(blow.level.degree, own))
    if face := _attack_roll(t, setting, second, opposed, watching, _AGAIN, repeats=blow.roll_name):
        return Hit(face, penetrates=True)
    return Hit(1) if setting.options.failed_penetration is FailedPenetration.ONE_POINT else None


def _attack_roll(
    t: Table, setting: Setting, blow: Blow, opposed: Terms, watching: tuple[Onlooker, ...], what: str, repeats: str = ""
) -> int:
    level = Level(blow.level.degree, blow.level.own, opposed)
    is_named = blow.attacker and blow.weapon.name != "attack"
    fields: dict[str, object] = {
        "attacker": blow.attacker or blow.weapon,
        "victim": blow.victim,
        "with_weapon": f" with {blow.weapon.name}" if is_named else "",
        "label": blow.label,
        "unchanged": blow.is_resumed,
        "repeats": repeats,
    }
    with t.heard_by(faces_only):
        face = t.roll(d10(level, setting, HIT), blow.rule, blow.roller, what, **fields)
    for onlooker in watching:
        with t.heard_by(partial(retold_to, onlooker.seat)):
            _retell(t, blow._replace(level=level), onlooker, face, what, fields)
    return face


def _retell(t: Table, blow: Blow, onlooker: Onlooker, face: int, what: str, fields: dict[str, object]) -> None:
    _, of_attacker, of_victim = onlooker
    if of_attacker >= OUTSIDE:
        level = blow.level.known(of_attacker, of_victim) if of_attacker >= ALLY else None
        result = verdict(face, HIT) if of_victim >= OUTSIDE else _UNSEEN
        # It is told as the attacker's die even if it was not, or the victim would learn that it is unseen.
        t.retell(Glimpse(D10, level, result), blow.rule, blow.attacker.seat if blow.attacker else None, what, **fields)
    elif of_victim >= ALLY:
        who = blow.attacker if of_attacker is NAME else "Something unseen"
        told = what + ": {result}"
        t.tell("DS-4", told, attacker=who, victim=blow.victim, with_weapon="", result="a hit" if face else "a miss")


def _defense_roll(t: Table, setting: Setting, victim: Unit, watching: tuple[Onlooker, ...]) -> int:
    """It too is retold, since an unseen attacker's traits may bear on it."""
    level, fields = Level(victim.spec.defense), {"victim": victim, "label": "defense"}
    with t.heard_by(faces_only):
        degree = t.roll(d10(level, setting), "DS-42", victim.seat, _DEFENDS, **fields)
    for seat, _, of_victim in watching:
        seen = Glimpse(D10, level if of_victim >= ALLY else None, verdict(degree, SUCCESS), is_opposed=False)
        with t.heard_by(partial(retold_to, seat)):
            t.retell(seen, "DS-42", victim.seat, _DEFENDS, **fields)
    return degree
