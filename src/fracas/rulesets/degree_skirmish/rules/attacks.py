"""Sections 7.9 to 7.11: attacks, surprise and area weapons."""

from collections.abc import Sequence

from fracas.engine import (
    NO_ORDER,
    Board,
    NoOrder,
    Position,
    Table,
    counted,
    foresee,
    only,
    query,
    rule,
    shortcut,
    step,
    total_of,
)
from fracas.rulesets.degree_skirmish.rules.actions import Action
from fracas.rulesets.degree_skirmish.rules.awareness import after_attacking, awareness_of
from fracas.rulesets.degree_skirmish.rules.casualties import suffer
from fracas.rulesets.degree_skirmish.rules.hitting import Blow, onlookers, roll_to_hit
from fracas.rulesets.degree_skirmish.rules.knowledge import ALL, ALLY, insight, overlooks
from fracas.rulesets.degree_skirmish.rules.levels import against_friends, cover_of, mods_of
from fracas.rulesets.degree_skirmish.rules.lines import Hit, VictimAsk, ask_victim
from fracas.rulesets.degree_skirmish.rules.maps import Spot
from fracas.rulesets.degree_skirmish.rules.points import spend
from fracas.rulesets.degree_skirmish.rules.prospects import Prospects
from fracas.rulesets.degree_skirmish.rules.rolls import HIT, Level, Terms, d10, one_of, plain_level, terms
from fracas.rulesets.degree_skirmish.rules.state import Incoming, Site, Unit, Units, Weapon, World, standing_at
from fracas.rulesets.degree_skirmish.rules.statistics import damage_of, tell_changes
from fracas.rulesets.degree_skirmish.rules.telling import seen_by, tell_of
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, FOGGED, REVEALED, Flavor, Reach

_ATTACK, _DEFENSE = Flavor.ATTACK, Flavor.DEFENSE


@step("DS-3", "DS-47")
def attack(t: Board, world: World, attacker: Unit, action: Action, effort: Terms) -> None:
    """Every victim gets a roll of its own, with the same attack mods."""
    target, weapon = world.units[action.target], attacker.build.weapons[action.weapon]
    if attacker.effects.in_force:
        tell_changes(t, world, attacker, "range", list(Reach).index(weapon.reach), using=weapon)
    victims: Units = (target,)
    if weapon.extra_victims:
        with t.heard_by(only):
            victims += _draw_victims(t, *_bystanders(t, world, attacker, target), weapon.extra_victims)
    there = t[target.location]
    assert there
    level, blows = _blows(t, world, attacker, weapon, victims, effort, action.surprise)
    for blow in blows:
        strike(t, world, blow)
    distance = blows[0].distance
    if weapon.extra_victims is not None and (site := world.setting.sites.get(there)) and site.anthropic:
        with t.acting(attacker, using=weapon, distance=distance):
            _subdue(t, world, attacker, there, site, level)
    after_attacking(t, world, attacker, victims, not distance)


@query
def _bystanders(p: Position, world: World, attacker: Unit, target: Unit) -> tuple[Units, Units]:
    """The other enemies in the target's location, seen or not, and the friends there (DS-R21)."""
    there, distance = p[target.location], p[world.map].distance
    near = [
        unit
        for unit in world.units.values()
        if unit is not target and there and (spot := standing_at(p, unit)) and not distance(spot, there)
    ]
    return tuple([u for u in near if u.side != attacker.side]), tuple([u for u in near if u.side == attacker.side])


@rule("DS-48", "DS-49")
def _draw_victims(t: Table, enemies: Units, friends: Units, wanted: int) -> Units:
    """Enemies at random and then, if there are too few, friends."""
    certain, among = ((), enemies) if wanted <= len(enemies) else (enemies, friends)
    if wanted >= len(certain) + len(among):
        return certain + among
    drawn: Units = ()
    return certain + t.each(_draw_one, drawn, [among] * (wanted - len(certain)))


def _next_victim(t: Table, drawn: Units, among: Units) -> Unit:
    left = tuple([unit for unit in among if unit not in drawn])
    return t.roll(one_of(left), "DS-49", None, "Also caught in the blast")


def _draw_in_one_order(t: Table, drawn: Units, among: Units) -> Units:
    """The order of the attacks changes nothing by the book, so one order stands for all."""
    drawn += (_next_victim(t, drawn, among),)
    return tuple(unit for unit in among if unit in drawn)


@rule("DS-49")
@shortcut(_draw_in_one_order, without=("DS-4", "DS-42", "attack", "hit", "kill"))
def _draw_one(t: Table, drawn: Units, among: Units) -> Units:
    return (*drawn, _next_victim(t, drawn, among))


@query
def _blows(
    p: Position, world: World, attacker: Unit, weapon: Weapon, victims: Units, effort: Terms, declared: bool
) -> tuple[Level, tuple[Blow, ...]]:
    """An enemy that is not Revealed is harder to hit (DS-R12); one that cannot see the attacker is surprised."""
    here, there = p[attacker.location], p[victims[0].location]
    assert here and there
    distance, setting = p[world.map].distance(here, there), world.setting
    level, blows = Level(weapon.degree, mods_of(p, world, attacker, _ATTACK) + effort), []
    for victim in victims:
        aimed, surprise, roller = level, declared, attacker.seat
        if victim.side == attacker.side:
            aimed = level.with_mod(against_friends(setting, weapon), "precision")
        else:
            surprise = declared or awareness_of(p, world, attacker, victim) is FOGGED
            if awareness_of(p, world, victim, attacker) is not REVEALED:
                aimed = level.with_mod(-setting.options.concealment, "concealment")
        is_known = victim is victims[0] or insight(p, world, world.viewpoints[attacker.seat], victim)
        blows.append(Blow("DS-4", attacker, weapon, victim, aimed, distance, surprise, roller if is_known else None))
    return level, tuple(blows)


@step("DS-4", "DS-40")
def strike(t: Board, world: World, blow: Blow) -> None:
    """One attack on one victim, from its defense mods to its wounds."""
    attacker, victim = blow.attacker, blow.victim
    if t[victim.status] is not ACTIVE:
        return
    opposed = cover_of(t, world, victim)
    if blow.surprise:
        tell_of(t, world, victim, ALLY, "DS-40", "{unit} is taken by surprise")
    elif victim.spec.defense_ops != 0 and (most := t[victim.ops].fitting(_DEFENSE)):
        opposed += _spend_against(t, world, blow, most, blow.level.total + total_of(opposed))
    watching, blindly = onlookers(t, world, blow) if t.listening else (), bool(attacker and not blow.roller)
    with t.acting(attacker, on=victim, using=attacker and blow.weapon, distance=blow.distance, blindly=blindly):
        if hit := roll_to_hit(t, world.setting, blow, opposed, watching):
            _wound(t, world, blow, hit)
        t.happens("attack")


def _wound(t: Board, world: World, blow: Blow, hit: Hit) -> None:
    attacker, weapon, victim = blow.attacker, blow.weapon, blow.victim
    if attacker and attacker.effects.in_force:
        tell_changes(t, world, attacker, "damage", hit.damage, on=victim, using=weapon, distance=blow.distance)
        hit = hit._replace(damage=damage_of(t, attacker, weapon, victim, hit.damage, distance=blow.distance))
    suffer(t, world, victim, hit, blow.surprise, weapon.subdue)
    t.happens("hit")
    if t[victim.status] is not ACTIVE:
        t.happens("kill")


class SpendOpsAgainst(VictimAsk[int]):
    rule = "DS-R2"
    question = "{incoming.source} attacks {victim}. How many OPs does {victim} spend against it?"
    world: World
    most: int

    def prospects(self, p: Position) -> Prospects:
        return Prospects(p, self.world, self.victim, self.world.viewpoints[self.seat()])

    def options(self, p: Position) -> Sequence[int]:
        return range(self.most + 1)

    def order(self, p: Position) -> int | NoOrder:
        ordered = self.victim.spec.defense_ops
        return NO_ORDER if ordered is None else min(ordered, self.most)


def _spend_against(t: Board, world: World, blow: Blow, most: int, level: int) -> Terms:
    """The victim offers OPs without knowing the level, and keeps those that would take it below 0 (DS-R2)."""
    victim = blow.victim
    if blow.attacker:
        incoming = Incoming(blow.attacker.name)
    else:
        roll = d10(Level(blow.weapon.degree), world.setting)
        roll_as_known = (
            roll if blow.is_resumed else foresee(t, roll, blow.roll_name, None, victim, known_to=victim.seat)
        )
        incoming = Incoming(blow.weapon.name, plain_level(roll_as_known))
    offered = ask_victim(t, SpendOpsAgainst(victim, incoming, world, most))
    if spent := min(offered, max(level, 0)):
        t[victim.ops] = spend(t[victim.ops], Flavor.DEFENSE, spent)
        tell_of(t, world, victim, ALLY, "DS-R2", "{unit} spends {ops} against an attack", ops=counted(spent, "OP"))
    return terms((-spent, "target's OPs"))


@step("DS-51", "DS-R22")
def _subdue(t: Board, world: World, attacker: Unit, spot: Spot, site: Site, level: Level) -> None:
    if t[site.subdual] >= site.anthropic:
        return
    place, roll = t[world.map].label(spot), d10(level, world.setting, HIT)
    with seen_by(t, world, attacker, ALL):
        damage = t.roll(roll, "DS-51", attacker.seat, "{unit} attacks location {place}", unit=attacker, place=place)
    if damage:
        t[site.subdual] = subdual = min(site.anthropic, t[site.subdual] + damage)
        told = (
            "Location {place} is subdued" if subdual == site.anthropic else "Location {place} has {n} of {of} subdual"
        )
        with t.heard_by(lambda: only(*_overlooking(t, world, spot))):
            t.tell("DS-R22", told, place=place, n=subdual, of=site.anthropic)


def _overlooking(p: Position, world: World, spot: Spot) -> list[str]:
    return [seat for seat, eyes in world.viewpoints.items() if overlooks(p, world, eyes, spot)]
