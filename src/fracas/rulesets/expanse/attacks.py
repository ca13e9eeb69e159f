"""Step 4: every ship chooses its shots, and torpedoes fly."""

from typing import NamedTuple

from fracas.engine import NO_ORDER, Board, Decision, Position, query
from fracas.rulesets.expanse.choices import ask, skip_order
from fracas.rulesets.expanse.defenses import aim_of, chance_to_hit
from fracas.rulesets.expanse.doctrine import doctrine_of
from fracas.rulesets.expanse.scenario import ShotOrder
from fracas.rulesets.expanse.standing import (
    active_enemies,
    band_between,
    is_active,
    is_loaded,
    lock_on,
    working_pdcs,
    working_weapons,
)
from fracas.rulesets.expanse.state import Attack, Fleet, Ship, Ships, Shot, Weapon
from fracas.rulesets.expanse.terms import (
    DISTANCE,
    FLIGHT_TIME,
    REACH,
    Band,
    Damage,
    Loss,
    Stunt,
    WeaponType,
)
from fracas.rulesets.expanse.torpedoes import run_from_torpedoes

RULE_OF = {WeaponType.GRAPPLER: "EX-25", WeaponType.TORPEDO: "EX-31", WeaponType.PLASMA_TORPEDO: "EX-31"}
Salvo = tuple[Attack, ...]


class Bar(NamedTuple):
    """Why a shot cannot be fired."""

    rule: str
    reason: str


def weapon_attacks(t: Board, fleet: Fleet, ships: Ships) -> None:
    t.subheading("EX-23", "Weapon attacks")
    t.in_secret(_choose_salvo, _fire, ships)
    run_from_torpedoes(t, fleet, ships)


def _bar(p: Position, ship: Ship, weapon: Weapon, victim: Ship, salvo: Salvo) -> Bar | None:
    """EX-R10: a working, loaded weapon may fire at any active enemy that it reaches and bears on."""
    if DISTANCE[band := band_between(p, ship, victim)] > DISTANCE[REACH[weapon.type]]:
        return Bar("EX-14", f"it does not reach to {band} range")
    if weapon.name in p[ship.weapons_offline]:
        return Bar("EX-49", "it is offline")
    if not is_loaded(p, weapon):
        return Bar("EX-R10", "it has no ammo left")
    if victim.name != p[ship.target] and not is_active(p, victim):
        return Bar("EX-R10", "that ship is not active")
    if weapon.type is WeaponType.GRAPPLER and (lock := lock_on(p, ship)) and lock[:2] == (ship.name, weapon.name):
        return Bar("EX-R19", "it is holding a ship")
    return _arc_bar(p, ship, weapon, victim, salvo) if ship.options.arcs else None


def _arc_bar(p: Position, ship: Ship, weapon: Weapon, victim: Ship, salvo: Salvo) -> Bar | None:
    """EX-R11: a ship faces its target."""
    if weapon.type is WeaponType.RAIL_GUN:
        if victim.name != p[ship.target]:
            return Bar("EX-29", "a rail gun bears only on the ship's target")
        if victim.name in p[ship.posture].outflown_by:
            return Bar("EX-29", "outflown, the ship cannot bring it to bear")
    if weapon.type is WeaponType.PDC:
        if (pdcs := working_pdcs(p, ship)) == 1 and victim.name != p[ship.target]:
            return Bar("EX-28", "a lone PDC bears only on the ship's target")
        if sum([attack.at == victim.name and attack.weapon in ship.pdcs for attack in salvo]) >= (pdcs + 1) // 2:
            return Bar("EX-28", "only half the PDCs bear on any one ship")
    return None


def _choose_salvo(t: Board, ship: Ship) -> Salvo:
    salvo: Salvo = ()
    ready = [weapon for weapon in ship.weapons.values() if is_loaded(t, weapon)] if t[ship.target] else []
    while ready and (attack := _choose_attack(t, ship, ready, salvo)):
        salvo += (attack,)
        ready = [weapon for weapon in ready if weapon.name != attack.weapon]
    return salvo


def _choose_attack(t: Board, ship: Ship, ready: list[Weapon], salvo: Salvo) -> Attack | None:
    def can_fire(weapon: Weapon, victim: Ship) -> bool:
        return not _bar(t, ship, weapon, victim, salvo)

    def options() -> list[Shot | None]:
        shots = [
            Shot(weapon, enemy) for weapon in ready for enemy in active_enemies(t, ship) if can_fire(weapon, enemy)
        ]
        return [*shots, *(shot._replace(targeted=True) for shot in shots if shot.weapon.damage.dice), None]

    if t.listening and not any(can_fire(weapon, enemy) for weapon in ready for enemy in active_enemies(t, ship)):
        return None
    ordered = (order for order in ship.orders.fire or () if ship.weapons[order.weapon] in ready)
    order = next((order for order in ordered if can_fire(ship.weapons[order.weapon], _victim(t, ship, order))), None)
    shot = t.decide(
        Decision(
            "EX-23", ship.side, f"{ship.name}: what does it fire{' next' if salvo else ''}?", options,
            lambda: doctrine_of(ship).shot(t, ship, ready, can_fire),
            NO_ORDER if ship.orders.fire is None else _shot(t, ship, order) if order else None,
            _spell, _label,
            lambda shot: chance_to_hit(t, ship, _attack(t, ship, shot)) if shot else None,
        )
    )  # fmt: skip
    if not shot:
        return None
    attack = _attack(t, ship, shot)
    return _aim_for_loss(t, ship, attack, shot.at, order) if shot.targeted else attack


def _victim(p: Position, ship: Ship, order: ShotOrder) -> Ship:
    return ship.fleet.ships[order.at or p[ship.target] or ship.enemies[0].name]


def _shot(p: Position, ship: Ship, order: ShotOrder) -> Shot:
    return Shot(ship.weapons[order.weapon], _victim(p, ship, order), targeted=bool(order.loss))


def _attack(p: Position, ship: Ship, shot: Shot) -> Attack:
    launched = band_between(p, ship, shot.at) if shot.weapon.is_torpedo else None
    return Attack(shot.weapon.name, shot.at.name, shot.weapon.damage, launched=launched)


def _spell(shot: Shot | None) -> str:
    return f"{shot.weapon.name} {'targeted at' if shot.targeted else 'at'} {shot.at.name}" if shot else "done"


def _label(shot: Shot | None) -> str:
    if not shot:
        return "Fire nothing more"
    damage = f", {shot.weapon.damage}" if shot.weapon.damage.dice else ""
    aim = ", targeted for one loss against half its Hull" if shot.targeted else ""
    return f"{shot.weapon.name} ({shot.weapon.type}{damage}) at {shot.at.name}{aim}"


def _aim_for_loss(t: Board, ship: Ship, attack: Attack, victim: Ship, order: ShotOrder | None) -> Attack:
    """EX-24."""
    loss = ask(
        t, ship, "EX-24", f"which loss does {attack.weapon} aim to cause?", tuple(Loss),
        lambda: doctrine_of(ship).loss_to_cause(t, ship, victim),
        order.loss if order and order.loss else NO_ORDER,
    )  # fmt: skip
    if loss is not Loss.WEAPON_OFFLINE:
        return attack._replace(loss=loss)
    systems: list[str | None] = [None, *dict.fromkeys([*working_weapons(t, victim), *_named_system(order)])]
    system = ask(
        t, ship, "EX-24", f"which weapon of {victim.name}?", systems,
        lambda: doctrine_of(ship).weapon_to_hit(t, victim), order.system if order else NO_ORDER,
        spell=lambda name: f"weapon {name}" if name else "first", label=lambda name: name or "The first that works",
    )  # fmt: skip
    return attack._replace(loss=loss, system=system)


def _named_system(order: ShotOrder | None) -> list[str]:
    return [order.system] if order and order.system else []


@query
def _set_up(p: Position, ship: Ship) -> Salvo:
    """EX-13: a die for every 2 SP, at any range (EX-R5)."""
    bought = ((stunt.at, stunt.sp) for stunt in p[ship.stunts] if stunt.stunt == Stunt.SET_UP)
    return tuple(Attack(None, at, Damage(sp // 2)) for at, sp in bought if at and is_active(p, ship.fleet.ships[at]))


def _fire(t: Board, ship: Ship, salvo: Salvo) -> None:
    salvo += _set_up(t, ship)
    if t.listening:
        _tell_of(t, ship, salvo)
    if not salvo:
        return
    if ship.options.torpedo_modifiers == "launch":
        salvo = tuple(attack._replace(aim=aim_of(t, ship)) if attack.launched else attack for attack in salvo)
    t[ship.attacks] += salvo
    for attack in salvo:
        if attack.weapon and (ammo := ship.weapons[attack.weapon].ammo) and (left := t[ammo]):
            t[ammo] = left - 1
    if any(attack.weapon in ship.pdcs for attack in salvo):
        t[ship.posture] = t[ship.posture]._replace(pdcs_fired=True)


def _tell_of(t: Board, ship: Ship, salvo: Salvo) -> None:
    for order in ship.orders.fire or ():
        weapon, victim = ship.weapons[order.weapon], _victim(t, ship, order)
        if all(attack.weapon != weapon.name for attack in salvo) and (bar := _bar(t, ship, weapon, victim, salvo)):
            template = "{ship} cannot fire {weapon} at {victim}: {reason}"
            skip_order(t, ship, bar.rule, template, weapon=weapon, victim=victim, reason=bar.reason)
    for attack in salvo:
        if not attack.weapon:
            t.tell("EX-13", "{ship} sets {at} up for a hazard of {dice}", ship=ship, at=attack.at, dice=attack.damage)
            continue
        weapon = ship.weapons[attack.weapon]
        template = "{ship} fires {weapon} ({type}) at {at}{aim}{flight}"
        aim = f", targeted for {attack.system or attack.loss}" if attack.loss else ""
        flight = ("", ", to arrive next round", ", to arrive in 2 rounds")[FLIGHT_TIME[attack.launched or Band.CLOSE]]
        cited = RULE_OF.get(weapon.type, "EX-23")
        t.tell(cited, template, ship=ship, weapon=weapon, type=weapon.type, at=attack.at, aim=aim, flight=flight)
