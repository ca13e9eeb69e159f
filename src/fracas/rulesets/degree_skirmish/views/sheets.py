"""The forces and the field as a seat knows them. All but the game master's extras come from the seat's picture."""

from collections.abc import Iterable
from functools import partial

from fracas.engine import Block, Narrator, Note, Position, Sheet, counted, narration, only, retold_to, words
from fracas.engine.expressions import NOBODY
from fracas.rulesets.degree_skirmish.rules.actions import spell
from fracas.rulesets.degree_skirmish.rules.awareness import awareness_among
from fracas.rulesets.degree_skirmish.rules.endings import holder, sides_left, winner
from fracas.rulesets.degree_skirmish.rules.knowledge import Contact, Friend, Picture, picture_for
from fracas.rulesets.degree_skirmish.rules.lines import armor_name
from fracas.rulesets.degree_skirmish.rules.state import Body, Build, Unit, Weapon, World
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, Footing, Mods
from fracas.rulesets.degree_skirmish.rules.terrain import Find
from fracas.rulesets.degree_skirmish.scenario.fields import MAX_UNITS, Terrain
from fracas.rulesets.degree_skirmish.views.drawing import draw, ground_notes
from fracas.rulesets.degree_skirmish.views.facts import seconds

_NONE = "-"


def situation(p: Position, world: World, seat: str | None) -> list[Block]:
    picture = picture_for(p, world, seat)
    arms = [_arms(picture)] if picture.friends else []
    blocks = [Note(_field(picture)), *_ground(picture), *arms, *_forces(p, world, picture, seat)]
    return blocks if p[world.round] == 0 else [*blocks, *_battlespace(picture, seat)]


def summary(p: Position, world: World, seat: str | None) -> list[Block]:
    picture = picture_for(p, world, seat)
    return [Note(_result(p, world)), *_forces(p, world, picture, seat), *_battlespace(picture, seat)]


@narration
def show_battlespace(t: Narrator, world: World) -> None:
    if t[world.map].has_locations:
        for seat in None, *world.viewpoints:
            with t.heard_by(only if seat is None else partial(retold_to, seat)):
                t.show("DS-25", partial(draw, picture_for(t, world, seat), seat))


def _battlespace(picture: Picture, seat: str | None) -> list[Block]:
    return [draw(picture, seat)] if picture.space.has_locations else []


def _result(p: Position, world: World) -> str:
    time = f"{counted(p[world.round], 'round')} ({counted(seconds(p, world), 'second')})"
    if (side := winner(p, world)) != NOBODY:
        how = ", by holding the objective" if holder(p, world) else ""
        return f"Victory goes to {side} after {time}{how}."
    return f"Nobody has won after {time}." if sides_left(p, world) else f"Nobody is left after {time}."


def _field(picture: Picture) -> str:
    space, setting = picture.space, picture.setting
    size = f"{space.width} by {space.height}" if space.height > 1 else f"{space.width} locations"
    shape = f"A {space.kind} map of {size}" if space.has_locations else f"A narrative at {space.apart} range"
    terrain = {
        Terrain.UNIFORM: "",
        Terrain.AXIS: ", with an offensive-defensive axis",
        Terrain.RANDOM: f", with {setting.field.terrain_degree}° random terrain",
    }[setting.field.terrain]
    text = f"{shape}{terrain}. The sides are {words(setting.sides)}."
    if setting.field.adverse:
        text += f" The environment attacks unsheltered wet units at {setting.field.adverse}°."
    if setting.objective:
        text += f" Holding {space.label(setting.objective)} for {counted(setting.options.hold_rounds, 'round')} wins."
    return text


def _ground(picture: Picture) -> list[Block]:
    spots = sorted(spot for spot, site in picture.setting.sites.items() if site.is_known)
    rows = [(picture.space.label(spot), _joined(ground_notes(picture, spot))) for spot in spots]
    return [Sheet("Locations", ("Location", "Features"), tuple(rows))] if rows else []


def _arms(picture: Picture) -> Sheet:
    rows = tuple(
        (friend.unit.name, str(friend.unit.aps), _weapons(friend.unit.build, friend.body), _skills(friend.unit))
        for friend in picture.friends
    )
    return Sheet("Arms and skills", ("Unit", "APs", "Weapons", "Skills"), rows)


def _skills(unit: Unit) -> str:
    skills = [f"{name} {n}" for name in ("defense", "recon", "evasion", "ambush") if (n := getattr(unit.spec, name))]
    return _joined(skills + [f"GM {mod:+} {name}" for name, mod in unit.mods._asdict().items() if mod])


def _weapons(build: Build, body: Body) -> str:
    return _joined(map(_weapon, build.working_weapons(body)), "; ")


def _weapon(weapon: Weapon) -> str:
    extra = weapon.extra_victims
    kinds = {
        f"area {'all' if extra == MAX_UNITS else extra}": extra is not None,
        "precision": weapon.precision is not None,
        "penetrating": weapon.penetrating,
        "subduing": weapon.subdue,
    }
    return ", ".join([f"{weapon.name} {weapon.degree}° {weapon.reach}", *(name for name, has in kinds.items() if has)])


def _forces(p: Position, world: World, picture: Picture, seat: str | None) -> list[Block]:
    """A sheet for each side that is known in full, and one of the enemies in sight."""
    blocks: list[Block] = []
    for side in picture.setting.sides:
        if friends := [friend for friend in picture.friends if friend.unit.side == side]:
            rows = tuple(_friend_row(p, world, picture, friend, seat) for friend in friends)
            blocks.append(Sheet(f"Units of {side}", ("Unit", "At", "HPs", "Other points", "OPs", "State"), rows))
    if picture.contacts:
        rows = tuple(_contact_row(picture, contact) for contact in picture.contacts)
        blocks.append(Sheet("Enemies in sight", ("Unit", "At", "HPs", "Other points", "Weapons", "State"), rows))
    elif seat is not None and p[world.round]:
        blocks.append(Note("No enemy is in sight." if picture.friends else "Spectators are shown no units."))
    return blocks


def _friend_row(p: Position, world: World, picture: Picture, friend: Friend, seat: str | None) -> tuple[str, ...]:
    unit, space = friend.unit, picture.space
    state = [] if friend.status is ACTIVE else [str(friend.status)]
    if friend.aboard:
        state.append(f"aboard {friend.aboard}")
    if friend.status is ACTIVE:
        state += _doings(p, world, picture, friend)
        if seat is None and p[world.round] and friend.spot and not friend.aboard:
            enemies = (side for side in world.sides.values() if side.name != unit.side)
            state += [f"{words(awareness_among(p, world, unit, side.units))} to {side.name}" for side in enemies]
    at = space.label(friend.spot) if friend.spot and space.has_locations else _NONE
    return unit.name, at, str(friend.body.hp), _points(unit.build, friend.body), str(friend.ops), _joined(state)


def _doings(p: Position, world: World, picture: Picture, friend: Friend) -> list[str]:
    unit = friend.unit
    doings = _positions(friend.footing) + _finds(friend.finds)
    if not friend.spot and unit.spec.arrives > 1:
        doings.append(f"arrives in round {unit.spec.arrives}")
    if friend.held:
        action, owed = friend.held
        doings.append(f'holding "{spell(action, picture.space)}" ({counted(owed, "AP")} to pay)')
    if p[world.acting] and (turn := p[unit.turn]):
        doings.append(f"APs left: {turn.aps}")
    if p[world.hold].side == unit.side and friend.spot == picture.setting.objective:
        doings.append(f"objective held for {counted(p[world.hold].rounds, 'round')}")
    return doings


def _contact_row(picture: Picture, contact: Contact) -> tuple[str, ...]:
    name = f"{contact.name} ({contact.side})" if len(picture.setting.sides) > 2 else contact.name
    at = picture.space.label(contact.spot) if picture.space.has_locations else _NONE
    if not contact.looks:
        return name, at, "?", "?", "?", "Concealed" if contact.standing else "out of the fight"
    build, status, body, footing = contact.looks
    state = ["Revealed", *_positions(footing)] if contact.standing else [str(status)]
    return name, at, str(body.hp), _points(build, body), _weapons(build, body), _joined(state)


def _points(build: Build, body: Body) -> str:
    points = [f"{body.defensive_points} defensive"] if body.defensive_points else []
    for line in "front_armor", "back_armor":
        kinds = zip(getattr(build, line), getattr(body, line), strict=True)
        points += [f"{left} {armor_name(kind, line)}" for kind, left in kinds if left]
    if body.front_ops:
        points.append(counted(body.front_ops, "staked OP"))
    return _joined(points + [f"{name} {n}" for name, n in zip(build.systems, body.systems, strict=True)])


def _positions(footing: Footing) -> list[str]:
    return [f"{mod:+} {kind} position" for kind, mod in footing._asdict().items() if mod]


def _finds(finds: Mods | None) -> list[str]:
    return [f"found {Find(effect, size)}" for effect, size in finds._asdict().items() if size] if finds else []


def _joined(parts: Iterable[str], between: str = ", ") -> str:
    return between.join(parts) or _NONE
