"""Plausible enemies, made from a seat's picture alone: what is not seen is taken to be like what is."""

from collections.abc import Iterator
from itertools import count
from random import Random

from fracas.rulesets.degree_skirmish.rules.actions import Verb
from fracas.rulesets.degree_skirmish.rules.knowledge import Contact, Looks, Picture
from fracas.rulesets.degree_skirmish.rules.maps import CLOSE, Spot
from fracas.rulesets.degree_skirmish.rules.state import Weapon
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE
from fracas.rulesets.degree_skirmish.scenario.fields import EVERY_ENEMY, MAX_UNITS, Seen
from fracas.rulesets.degree_skirmish.views.survivors import Data, nonzero, points_data


def guess_enemies(picture: Picture, in_reach: Picture, side: str, random: Random, begun: bool) -> dict[str, Data]:
    """The enemies in sight, and enough in the fog to make each side about as large as the seat's own.

    `in_reach` is what the unit now acting can see, which may be less than its seat does.
    """
    enemies = {}
    for contact in picture.contacts:
        if contact.standing:
            seen = in_reach.contact(contact.name)
            level = Seen.FOGGED if not seen else Seen.REVEALED if seen.looks else Seen.CONCEALED
            enemies[contact.name] = _enemy(picture, contact, {side: level.value}, random)
    names = _unseen_names(picture)
    for other in _fogged_sides(picture, side, random):
        unseen = Contact(next(names), other, _hiding_place(picture, random), standing=True, looks=None)
        enemies[unseen.name] = data = _enemy(picture, unseen, {side: Seen.FOGGED.value}, random)
        if not begun:
            data.pop("location", None)
            del data["awareness"]
    return enemies


def guess_exposure(picture: Picture, spot: Spot, random: Random) -> str:
    """How well the enemy sees a unit here. Seeing and being seen go together, and nobody hides in melee."""
    distances = [picture.space.distance(spot, enemy.spot) for enemy in picture.contacts if enemy.standing]
    if not distances:
        weights = 2, 1, 0.5
    else:
        weights = (0, 0, 1) if not min(distances) else (0, 1, 2) if min(distances) <= CLOSE else (1, 1, 2)
    return random.choices(list(Seen), weights)[0].value


def _fogged_sides(picture: Picture, own: str, random: Random) -> list[str]:
    """A side's name for each unit that is guessed to be in the fog. Some enemy must be left, or it would be over."""
    others = [side for side in picture.setting.sides if side != own]
    fogged = []
    for side in others:
        seen = sum(contact.side == side for contact in picture.contacts)
        fogged += [side] * (max(1, len(picture.friends) + random.randint(-1, 1)) - seen)
    if not fogged and (_lost_targets(picture) or not any(contact.standing for contact in picture.contacts)):
        fogged.append(random.choice(others))
    return fogged[: max(1, MAX_UNITS - len(picture.friends) - len(picture.contacts))]


def _lost_targets(picture: Picture) -> list[str]:
    """Enemies that slipped into the fog while an attack on them was held: their names are known."""
    held = (friend.held.action for friend in picture.friends if friend.held)
    targets = (action.target for action in held if action.verb is Verb.ATTACK)
    return [name for name in dict.fromkeys(targets) if not picture.contact(name)]


def _unseen_names(picture: Picture) -> Iterator[str]:
    yield from (lost := _lost_targets(picture))
    taken = {*lost, *(friend.unit.name for friend in picture.friends), *(enemy.name for enemy in picture.contacts)}
    yield from (name for number in count(1) if (name := f"unseen_{number}") not in taken)


def _hiding_place(picture: Picture, random: Random) -> Spot:
    space = picture.space
    eyes = [friend.spot for friend in picture.friends if friend.spot and friend.status is ACTIVE]
    beyond = [spot for spot in space.spots() if all(space.distance(spot, eye) > CLOSE for eye in eyes)]
    # Sides start together, so one that is hidden is likely to be with one that is not.
    company = [enemy.spot for enemy in picture.contacts if enemy.standing and enemy.spot in beyond]
    return random.choice(company if company and random.random() < 0.5 else beyond or space.spots())


def _enemy(picture: Picture, contact: Contact, awareness: dict[str, str], random: Random) -> Data:
    """What shows is as seen. Skills, APs and OPs never show, and are those of one of the seat's own units."""
    model = random.choice(picture.friends).unit
    data: Data = {"side": contact.side, "awareness": {EVERY_ENEMY: Seen.CONCEALED.value} | awareness}
    data |= {skill: getattr(model.spec, skill) for skill in ("defense", "recon", "evasion", "ambush")}
    data |= {"aps": nonzero(model.aps), "ops": random.randint(0, min(2, sum(model.ops.initial)))}
    if picture.space.has_locations:
        data["location"] = picture.space.label(contact.spot)
    if looks := contact.looks:
        resume = {"position": nonzero(looks.footing), "defensive_points": looks.body.defensive_points}
        return data | _equipment(looks) | {"resume": resume}
    kin = [other.looks for other in picture.contacts if other.looks and other.standing and other.side == contact.side]
    like_ours = Looks(model.build, ACTIVE, model.body.initial, model.footing.initial)
    return data | _equipment(random.choice([*kin, like_ours]))


def _equipment(looks: Looks) -> Data:
    build = looks.build
    weapons = {name: _weapon(weapon) for name, weapon in build.weapons.items()}
    data = points_data(build, looks.body) | {"weapons": weapons}
    if build.mechanized:
        data["back_systems"] = [name for name in build.systems if name in build.back_systems]
    return data


def _weapon(weapon: Weapon) -> Data:
    optional = {
        "system": weapon.system,
        "area": weapon.extra_victims,
        "precision": weapon.precision,
        "traits": list(weapon.effects.traits) or None,
    }
    always = {"degree": weapon.degree, "range": weapon.reach.value, "penetrating": weapon.penetrating}
    return always | {"subdue": weapon.subdue} | {key: value for key, value in optional.items() if value is not None}
