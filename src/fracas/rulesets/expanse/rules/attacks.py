"""Step 4: every ship chooses its shots, and torpedoes fly."""

from collections.abc import Sequence
from itertools import product

from fracas.engine import NO_ORDER, Board, Narrator, NoOrder, Position, narration, ordered, query, remembered, step
from fracas.rulesets.expanse.rules.asks import ShipAsk
from fracas.rulesets.expanse.rules.defenses import aim_of, chance_to_hit
from fracas.rulesets.expanse.rules.standing import (
    active_enemies,
    as_known_to,
    band_between,
    is_active,
    is_hidden_from,
    is_loaded,
    lock_on,
    working_pdcs,
    working_weapons,
)
from fracas.rulesets.expanse.rules.state import Attack, Fleet, Salvo, Ship, Ships, Shot, Weapon
from fracas.rulesets.expanse.rules.terms import DISTANCE, FLIGHT_TIME, REACH, Band, Damage, Loss, Stunt, WeaponType
from fracas.rulesets.expanse.rules.torpedoes import run_from_torpedoes
from fracas.rulesets.expanse.scenario.fields import ShotOrder

RULE_OF = {WeaponType.GRAPPLER: "EX-25", WeaponType.TORPEDO: "EX-31", WeaponType.PLASMA_TORPEDO: "EX-31"}
#: Why a shot cannot be fired: the rule, and the reason.
Bar = tuple[str, str]


def weapon_attacks(t: Board, fleet: Fleet, ships: Ships) -> None:
    t.subheading("EX-23", "Weapon attacks")
    t.in_secret(_choose_salvo, _fire, ships)
    for ship in ships:
        if ship.effects.in_force:
            _note_shots(t, ship)
    run_from_torpedoes(t, fleet, ships)


@step("EX-23")
def _note_shots(t: Board, ship: Ship) -> None:
    """Only once all have fired, so that a trigger cannot change another ship's secret choice."""
    for attack in t[ship.attacks]:
        if attack.weapon and not attack.flown:
            with t.acting(ship, on=ship.fleet.ships[attack.at], using=ship.weapons[attack.weapon]):
                t.happens("fire")


def bar_to(p: Position, ship: Ship, weapon: Weapon, victim: Ship) -> Bar | None:
    """EX-R10: a working, loaded weapon may fire at any active enemy that it reaches and bears on."""
    if DISTANCE[band := band_between(p, ship, victim)] > DISTANCE[REACH[weapon.type]]:
        return "EX-14", f"it does not reach to {band} range"
    if weapon.name in p[ship.weapons_offline]:
        return "EX-49", "it is offline"
    if cause := ship.effects.forbidden_by(p, "fire", victim, weapon):
        return "EX-23", f"{cause} forbids it"
    if not is_loaded(p, weapon):
        return "EX-R10", "it has no ammo left"
    if victim.name != p[ship.target] and not is_active(p, victim):
        return "EX-R10", "that ship is not active"
    if weapon.type is WeaponType.GRAPPLER and (lock := lock_on(p, ship)) and lock[:2] == (ship.name, weapon.name):
        return "EX-R19", "it is holding a ship"
    return _arc_bar(p, ship, weapon, victim) if ship.options.arcs else None


def _arc_bar(p: Position, ship: Ship, weapon: Weapon, victim: Ship) -> Bar | None:
    """EX-R11: a ship faces its target."""
    if weapon.type is WeaponType.RAIL_GUN:
        if victim.name != p[ship.target]:
            return "EX-29", "a rail gun bears only on the ship's target"
        if victim.name in p[ship.posture].outflown_by:
            return "EX-29", "outflown, the ship cannot bring it to bear"
    if weapon.type is WeaponType.PDC and working_pdcs(p, ship) == 1 and victim.name != p[ship.target]:
        return "EX-28", "a lone PDC bears only on the ship's target"
    return None


def salvo_bar(p: Position, ship: Ship, weapon: Weapon, victim: Ship, salvo: Salvo) -> Bar | None:
    """What the ship's earlier shots of this round rule out."""
    if salvo and weapon.name in ship.pdcs and ship.options.arcs:
        trained = sum([attack.at == victim.name and attack.weapon in ship.pdcs for attack in salvo])
        if trained >= (working_pdcs(p, ship) + 1) // 2:
            return "EX-28", "only half the PDCs bear on any one ship"
    return None


class Fire(ShipAsk[Shot | None]):
    rule = "EX-23"
    is_costly = True

    ready: list[Weapon]
    salvo: Salvo

    def can_fire(self, p: Position, weapon: Weapon, victim: Ship) -> bool:
        return not (bar_to(p, self.ship, weapon, victim) or salvo_bar(p, self.ship, weapon, victim, self.salvo))

    def prompt(self, p: Position) -> str:
        return f"{self.ship.name}: what does it fire{' next' if self.salvo else ''}?"

    def options(self, p: Position) -> list[Shot | None]:
        aims = product(self.ready, active_enemies(p, self.ship))
        shots = [Shot(weapon, enemy) for weapon, enemy in aims if self.can_fire(p, weapon, enemy)]
        return [*shots, *(shot._replace(targeted=True) for shot in shots if shot.weapon.damage.dice), None]

    def written(self, p: Position) -> ShotOrder | None:
        """The first of the ship's orders that it can carry out."""
        for order in self.ship.orders.fire or ():
            weapon = self.ship.weapons[order.weapon]
            if weapon in self.ready and self.can_fire(p, weapon, _victim(p, self.ship, order)):
                return order
        return None

    def order(self, p: Position) -> Shot | NoOrder | None:
        if not (order := self.written(p)):
            return NO_ORDER if self.ship.orders.fire is None else None
        return Shot(self.ship.weapons[order.weapon], _victim(p, self.ship, order), targeted=bool(order.loss))

    def spell(self, shot: Shot | None) -> str:
        return f"{shot.weapon.name} {'targeted at' if shot.targeted else 'at'} {shot.at.name}" if shot else "done"

    def label(self, p: Position, shot: Shot | None) -> str:
        if not shot:
            return "Fire nothing more"
        damage = f", {shot.weapon.damage}" if shot.weapon.damage.dice else ""
        aim = ", targeted for one loss against half its Hull" if shot.targeted else ""
        return f"{shot.weapon.name} ({shot.weapon.type}{damage}) at {shot.at.name}{aim}"

    def chance(self, p: Position, shot: Shot | None) -> float | None:
        known = as_known_to(p, self.ship.fleet, self.ship.side)
        return chance_to_hit(known, self.ship, _attack(p, self.ship, shot)) if shot else None


class AimForLoss(ShipAsk[Loss]):
    rule = "EX-24"
    question = "{ship}: which loss does {shot.weapon} aim to cause?"

    shot: Shot
    written: ShotOrder | None

    def options(self, p: Position) -> Sequence[Loss]:
        return tuple(Loss)

    def order(self, p: Position) -> Loss | NoOrder:
        return ordered(self.written.loss) if self.written else NO_ORDER


class AimForWeapon(ShipAsk[str | None]):
    rule = "EX-24"
    question = "{ship}: which weapon of {victim}?"

    victim: Ship
    written: ShotOrder | None

    def options(self, p: Position) -> list[str | None]:
        named = self.written.system if self.written else None
        return list(dict.fromkeys([None, *working_weapons(p, self.victim), named]))

    def order(self, p: Position) -> str | NoOrder | None:
        return self.written.system if self.written else NO_ORDER

    def spell(self, name: str | None) -> str:
        return f"weapon {name}" if name else "first"

    def label(self, p: Position, name: str | None) -> str:
        return name or "The first that works"


def _choose_salvo(t: Board, ship: Ship) -> Salvo:
    salvo: Salvo = ()
    ready = _loaded(t, ship) if t[ship.target] else []
    while ready and (shot := t.ask(fire := Fire(ship, ready, salvo))):
        attack = _attack(t, ship, shot)
        if shot.targeted:
            loss = t.ask(AimForLoss(ship, shot, written := fire.written(t)))
            system = t.ask(AimForWeapon(ship, shot.at, written)) if loss is Loss.WEAPON_OFFLINE else None
            attack = attack._replace(loss=loss, system=system)
        salvo += (attack,)
        ready = [weapon for weapon in ready if weapon is not shot.weapon]
    return salvo


@remembered
def _loaded(p: Position, ship: Ship) -> list[Weapon]:
    return [weapon for weapon in ship.weapons.values() if is_loaded(p, weapon)]


def _victim(p: Position, ship: Ship, order: ShotOrder) -> Ship:
    return ship.fleet.ships[order.at or p[ship.target] or ship.enemies[0].name]


@remembered
def _attack(p: Position, ship: Ship, shot: Shot) -> Attack:
    launched = band_between(p, ship, shot.at) if shot.weapon.is_torpedo else None
    return Attack(shot.weapon.name, shot.at.name, shot.weapon.damage, launched=launched)


@query
def _set_up(p: Position, ship: Ship) -> Salvo:
    """EX-13: a die for every 2 SP, at any range (EX-R5)."""
    for stunt, sp, at, _ in p[ship.stunts]:
        if at and stunt is Stunt.SET_UP and is_active(p, ship.fleet.ships[at]):
            return (Attack(None, at, Damage(sp // 2)),)
    return ()


def _fire(t: Board, ship: Ship, salvo: Salvo) -> None:
    salvo += _set_up(t, ship)
    _tell_of(t, ship, salvo)
    if salvo and ship.options.torpedo_modifiers == "launch":
        salvo = tuple(attack._replace(aim=aim_of(t, ship)) if attack.launched else attack for attack in salvo)
    for attack in salvo:
        t[ship.attacks] += (attack,)
        if attack.weapon and (ammo := ship.weapons[attack.weapon].ammo) and (left := t[ammo]):
            t[ammo] = left - 1
        if attack.weapon in ship.pdcs:
            t[ship.posture] = t[ship.posture]._replace(pdcs_fired=True)


@narration
def _tell_of(t: Narrator, ship: Ship, salvo: Salvo) -> None:
    for order in ship.orders.fire or ():
        weapon, victim = ship.weapons[order.weapon], _victim(t, ship, order)
        if is_hidden_from(t, victim, ship.side):
            continue
        rule, reason = bar_to(t, ship, weapon, victim) or salvo_bar(t, ship, weapon, victim, salvo) or ("", "")
        if reason and all(attack.weapon != weapon.name for attack in salvo):
            template = "{ship} cannot fire {weapon} at {victim}: {reason}"
            t.skip_order(ship.side, rule, template, ship=ship, weapon=weapon, victim=victim, reason=reason)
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
