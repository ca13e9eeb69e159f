"""Sections 7.9 to 7.11: attacks, surprise and area weapons."""

from fracas.engine import NO_ORDER, Board, Decision, Pick, Position, Table, counted, only, query, rule, step
from fracas.rulesets.degree_skirmish import doctrine
from fracas.rulesets.degree_skirmish.actions import Action
from fracas.rulesets.degree_skirmish.awareness import after_attacking, awareness_of
from fracas.rulesets.degree_skirmish.casualties import suffer
from fracas.rulesets.degree_skirmish.hitting import Blow, onlookers, roll_to_hit
from fracas.rulesets.degree_skirmish.knowledge import ALL, ALLY, picture
from fracas.rulesets.degree_skirmish.levels import against_friends, cover_of, mods_of
from fracas.rulesets.degree_skirmish.lines import ask_victim
from fracas.rulesets.degree_skirmish.maps import Spot
from fracas.rulesets.degree_skirmish.points import spend
from fracas.rulesets.degree_skirmish.rolls import D10, HIT, Level, Term, Terms, d10, terms
from fracas.rulesets.degree_skirmish.state import Incoming, Site, Unit, Weapon, World, standing_at
from fracas.rulesets.degree_skirmish.telling import among_allies, seen_by
from fracas.rulesets.degree_skirmish.terms import FOGGED, REVEALED, Flavor

Units = tuple[Unit, ...]


@step("DS-3", "DS-47")
def attack(t: Board, world: World, attacker: Unit, action: Action, effort: Terms) -> None:
    """Every victim gets a roll of its own, with the same attack mods."""
    target, weapon = world.units[action.target], attacker.build.weapons[action.weapon]
    here, there = t[attacker.location], t[target.location]
    assert here and there
    level = Level(weapon.degree, mods_of(t, world, attacker, Flavor.ATTACK) + effort)
    victims: Units = (target,)
    if weapon.extra_victims:
        with t.heard_by(only):
            victims += _draw_victims(t, *_bystanders(t, world, attacker, target), weapon.extra_victims)
    for blow in _blows(t, world, attacker, weapon, victims, level, action.surprise):
        strike(t, world, blow)
    site = world.setting.sites.get(there)
    if weapon.extra_victims is not None and site and site.anthropic:
        _subdue(t, world, attacker, there, site, level)
    after_attacking(t, world, attacker, victims, not t[world.map].distance(here, there))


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


@rule("DS-49")
def _draw_one(t: Table, drawn: Units, among: Units) -> Units:
    left = (unit for unit in among if unit not in drawn)
    drawn += (t.roll(Pick.of(left, D10.sides), "DS-49", None, "Also caught in the blast"),)
    # The order of the attacks changes nothing, so where nobody watches, one order stands for all.
    return drawn if t.attended else tuple(unit for unit in among if unit in drawn)


@query
def _blows(
    p: Position, world: World, attacker: Unit, weapon: Weapon, victims: Units, level: Level, declared: bool
) -> tuple[Blow, ...]:
    """An enemy that is not Revealed is harder to hit (DS-R12); one that cannot see the attacker is surprised."""
    blows = []
    for victim in victims:
        if victim.side == attacker.side:
            surprise, aim = declared, terms((against_friends(world.setting, weapon), "precision"))
        else:
            surprise = declared or awareness_of(p, world, attacker, victim) is FOGGED
            hidden = awareness_of(p, world, victim, attacker) is not REVEALED
            aim = terms((-world.setting.options.concealment * hidden, "concealment"))
        aimed = Level(level.degree, level.own + aim)
        blows.append(Blow("DS-4", attacker, weapon, victim, aimed, surprise))
    return tuple(blows)


@step("DS-4", "DS-40")
def strike(t: Board, world: World, blow: Blow) -> None:
    """One attack on one victim, from its defense mods to its wounds."""
    victim, (degree, own, _) = blow.victim, blow.level
    level = Level(degree, own, cover_of(t, world, victim))
    if blow.surprise:
        with seen_by(t, world, victim, ALLY):
            t.tell("DS-40", "{victim} is taken by surprise", victim=victim)
    elif spent := _spend_against(t, world, blow, level.total):
        level = Level(degree, own, (*level.opposed, Term(-spent, "target's OPs")))
    blow = Blow(blow.rule, blow.attacker, blow.weapon, victim, level, blow.surprise)
    if hit := roll_to_hit(t, world.setting, blow, onlookers(t, world, blow) if t.listening else ()):
        suffer(t, world, victim, hit, blow.surprise, blow.weapon.subdue)


def _spend_against(t: Board, world: World, blow: Blow, level: int) -> int:
    """The victim offers OPs without knowing the level, and keeps those that would take it below 0 (DS-R2)."""
    victim, ordered = blow.victim, blow.victim.spec.defense_ops
    if ordered == 0 or not (most := t[victim.ops].fitting(Flavor.DEFENSE)):
        return 0
    incoming = Incoming(blow.attacker.name) if blow.attacker else Incoming(blow.weapon.name, blow.weapon.degree)
    decision = Decision(
        "DS-R2",
        victim.seat,
        f"{incoming.source} attacks {victim.name}. How many OPs does {victim.name} spend against it?",
        options=lambda: range(most + 1),
        doctrine=lambda: doctrine.ops_against(picture(t, world, world.viewpoints[victim.seat]), victim.name, incoming),
        order=NO_ORDER if ordered is None else min(ordered, most),
    )
    offered = ask_victim(t, victim, incoming, decision)
    if spent := min(offered, max(level, 0)):
        t[victim.ops] = spend(t[victim.ops], Flavor.DEFENSE, spent)
        with among_allies(t, world, victim.side):
            t.tell("DS-R2", "{victim} spends {ops} against an attack", victim=victim, ops=counted(spent, "OP"))
    return spent


@step("DS-51", "DS-R22")
def _subdue(t: Board, world: World, attacker: Unit, spot: Spot, site: Site, level: Level) -> None:
    if t[site.subdual] >= site.anthropic:
        return
    place, roll = t[world.map].label(spot), d10(t, level, world.setting, HIT)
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
    return [seat for seat, eyes in world.viewpoints.items() if spot in dict(picture(p, world, eyes).subdual)]
