"""Step 5: point defense, then evasion, against each attack that arrives."""

from collections.abc import Sequence
from functools import lru_cache

from fracas.engine import (
    Board,
    Keyword,
    Modifier,
    Narrator,
    NoOrder,
    Position,
    foresee,
    narration,
    ordered,
    possessive,
    query,
    remembered,
    step,
)
from fracas.engine.dice import chances
from fracas.rulesets.expanse.rules.asks import Burn, ShipAsk, tell_if_forbidden
from fracas.rulesets.expanse.rules.crew import attempt, guidance, is_out, piloting, short_crew, use_guidance
from fracas.rulesets.expanse.rules.harm import endure_burns
from fracas.rulesets.expanse.rules.rolls import Test, by_how_much, pass_or_fail
from fracas.rulesets.expanse.rules.standing import can_evade, can_shoot_down, sensors_of, sp_on
from fracas.rulesets.expanse.rules.state import Aim, Attack, Fleet, Hit, Modifiers, Posture, Salvo, Ship, Ships
from fracas.rulesets.expanse.rules.terms import Band, Guided, Loss, Role, Stunt

EVASION_TN, MEDIUM_TORPEDO_TN = 10, 12
AT_EASE = Posture()


class Defense(Keyword):
    """EX-33: a ship may use both."""

    BOTH = "both"
    POINT_DEFENSE = "point-defense"
    EVASION = "evasion"
    NONE = "none"


#: By whether a ship can shoot an attack down and whether it can evade it: what it may do, the fullest first.
_CHOICES = {
    (True, True): tuple(Defense),
    (True, False): (Defense.POINT_DEFENSE, Defense.NONE),
    (False, True): (Defense.EVASION, Defense.NONE),
    (False, False): (Defense.NONE,),
}
_SHOOTING, _EVADING = (Defense.BOTH, Defense.POINT_DEFENSE), (Defense.BOTH, Defense.EVASION)
_LABELS = {
    Defense.BOTH: "Point defense, then evasion",
    Defense.POINT_DEFENSE: "Point defense",
    Defense.EVASION: "Evade",
    Defense.NONE: "Let it hit",
}


@step("EX-33", "EX-R14")
def defensive_actions(t: Board, fleet: Fleet, ships: Ships) -> None:
    t.subheading("EX-33", "Defensive actions")
    burns = _light_burns(t, ships)
    for attacker in fleet.ships.values():
        _press_attacks(t, attacker)
    endure_burns(t, burns)
    for ship in fleet.ships.values():
        t[ship.posture] = AT_EASE


class BurnToEvade(Burn):
    rule = "EX-36"
    question = "{ship}: how hard a high-G burn to evade? Its own targets gain as much"

    def arises(self, p: Position) -> bool:
        """EX-R7: a burn is lit only against an attack that may be evaded."""
        return _has_something_to_evade(p, self.ship)

    def order(self, p: Position) -> int | NoOrder:
        return ordered(self.ship.orders.evasion_g)


def _light_burns(t: Board, ships: Ships) -> dict[Ship, int]:
    burns = {burn.ship: g for burn, g in t.offer(map(BurnToEvade, ships))}
    for ship, g in burns.items():
        t[ship.posture] = t[ship.posture]._replace(evasion_g=g)
    _tell_of_burns(t, ships, burns)
    return burns


@narration
def _tell_of_burns(t: Narrator, ships: Ships, burns: dict[Ship, int]) -> None:
    for ship in ships:
        if ship in burns:
            t.tell("EX-36", "{ship} throws itself into a high-G burn of +{g}", ship=ship, g=burns[ship])
        elif ship.orders.evasion_g and t[ship.reactor_offline] and _has_something_to_evade(t, ship):
            t.skip_order(ship.side, "EX-48", "{ship} cannot burn with its reactor offline", ship=ship)
        else:
            tell_if_forbidden(t, ship, "burn", "EX-36", ship.orders.evasion_g and _has_something_to_evade(t, ship))


@query
def _has_something_to_evade(p: Position, ship: Ship) -> bool:
    for enemy in ship.enemies:
        for attack in p[enemy.attacks]:
            if attack.at == ship.name and attack.arrives and can_evade(p, ship, enemy, attack):
                return True
    return False


@step("EX-R2")
def _press_attacks(t: Board, attacker: Ship) -> None:
    if not (attacks := t[attacker.attacks]):
        return
    due, flying = _due_and_flying(attacks)
    if landed := [attack for attack in due if _gets_through(t, attacker, attack)]:
        for attack in landed:
            t.add(attacker.fleet.ships[attack.at].hits_taken, int(attack.damage.dice > 0))
        t[attacker.hits] = tuple([_hit(t, attacker, attack) for attack in landed])
    t[attacker.attacks] = flying


@lru_cache(maxsize=4096)
def _due_and_flying(attacks: Salvo) -> tuple[Salvo, Salvo]:
    """A chased torpedo has no timetable, so it is enough to know that it is not new."""
    flying = [each._replace(flown=1 if each.lead else each.flown + 1) for each in attacks if not each.arrives]
    return tuple([each for each in attacks if each.arrives]), tuple(flying)


def _hit(p: Position, attacker: Ship, attack: Attack) -> Hit:
    """Fire is simultaneous (EX-R2), so a hit keeps the Weapons losses that its ship has now (EX-47)."""
    if attack.aim and attack.flown:
        worn = attack.aim.weapons_losses
    else:
        worn = p[attacker.losses[Loss.WEAPONS]] if attack.weapon else 0
    return Hit(attack.weapon, attack.at, attack.damage, worn, attack.loss, attack.system)


@step("EX-33")
def _gets_through(t: Board, attacker: Ship, attack: Attack) -> bool:
    ship = attacker.fleet.ships[attack.at]
    shoots = bool(attack.launched) and can_shoot_down(t, ship, attacker)
    defense = t.ask(Defend(ship, attacker, attack, _CHOICES[shoots, can_evade(t, ship, attacker, attack)]))
    if defense in _SHOOTING and _defend(t, ship, attacker, attack, Guided.POINT_DEFENSE):
        t.tell("EX-37", "{ship} shoots it down", ship=ship)
        return False
    if defense in _EVADING and _defend(t, ship, attacker, attack, Guided.EVASION):
        return False
    _tell_of_hit(t, ship, attacker, attack)
    return True


def _named(attack: Attack) -> str:
    return f"{attack.weapon} from {attack.launched} range" if attack.flown else attack.weapon or "Set-Up"


@narration
def _tell_of_hit(t: Narrator, ship: Ship, attacker: Ship, attack: Attack) -> None:
    named = {"attacker": attacker, "weapon": _named(attack)}
    if not can_evade(t, ship, attacker, attack):
        cited, why = ("EX-35", "at that range") if attack.launched == Band.LONG else ("EX-25", "while grappled")
        if cause := ship.effects.forbidden_by(t, "evade"):
            cited, why = "EX-34", f"under {cause}"
        t.tell(cited, "{attacker}'s {weapon} hits {ship}: it cannot be evaded {why}", ship=ship, why=why, **named)
    else:
        t.tell("EX-34", "{attacker}'s {weapon} hits {ship}", ship=ship, **named)


class Defend(ShipAsk[Defense]):
    rule = "EX-33"

    attacker: Ship
    attack: Attack
    choices: Sequence[Defense]

    def prompt(self, p: Position) -> str:
        return f"{self.ship.name}: defend against {possessive(self.attacker)} {self.attack.weapon or 'Set-Up'}?"

    def options(self, p: Position) -> Sequence[Defense]:
        return self.choices

    def label(self, p: Position, defense: Defense) -> str:
        return f"{_LABELS[defense]} ({1 - chance_to_hit(p, self.attacker, self.attack, defense):.0%} to stop it)"


def _defend(t: Board, ship: Ship, attacker: Ship, attack: Attack, kind: Guided) -> bool:
    """Roll a defense, unless this round's one roll of its kind already stands (EX-R14)."""
    test_of, role, rule, what = _DEFENSES[kind]
    test, weapon, name = test_of(t, ship, attacker, attack), attacker.weapons.get(attack.weapon or ""), _named(attack)
    if ship.options.defense_rolls == "per-attack":
        stopped = attempt(t, ship, role, test, rule, what, attacker, weapon, attacker=attacker, weapon=name)
        use_guidance(t, ship, kind, test)
        return stopped
    named = {"attacker": attacker, "weapon": name}
    total = t[ship.posture].evasion if role else t[ship.posture].point_defense
    if total is None:
        total = test.needs + attempt(t, ship, role, test.read_as(by_how_much), rule, what, attacker, weapon, **named)
        posture = t[ship.posture]
        t[ship.posture] = posture._replace(evasion=total) if role else posture._replace(point_defense=total)
    else:
        template = "{ship}'s {kind} of {total} stands for {attacker}'s {weapon}, {verdict}"
        t.tell("EX-R14", template, ship=ship, kind=kind, total=total, verdict=test.verdict(total), **named)
    return total >= test.needs


def aim_of(p: Position, ship: Ship) -> Aim:
    """EX-8, EX-22. A torpedo takes these from its launcher on arrival, even from a wreck (EX-R12)."""
    posture, on_target = p[ship.posture], sp_on(p[ship.stunts], Stunt.ON_TARGET) // 2
    bonuses = Modifier(on_target, "On-Target"), Modifier(posture.ew_attack, "EW")
    surprise = (Modifier(posture.surprise, "surprise"),) if posture.surprise else ()
    return Aim(sensors_of(p, ship, posture.blinded), p[ship.losses[Loss.WEAPONS]], (*bonuses, *surprise))


@query
@remembered
def _gunnery(p: Position, ship: Ship) -> tuple[Modifiers, Modifier]:
    """What the ship adds to a point defense roll, and to its TN (EX-27, EX-7)."""
    posture = p[ship.posture]
    busy = posture.pdcs_fired and not sp_on(p[ship.stunts], Stunt.MULTI_TARGETING)
    sensors, ew = Modifier(sensors_of(p, ship, posture.blinded), "Sensors"), Modifier(posture.ew_defense, "EW")
    modifiers = sensors, ew, *short_crew(p, ship), guidance(p, ship, Guided.POINT_DEFENSE)
    return modifiers, Modifier(2 * busy, "PDCs fired")


@query
@remembered
def _tracking(p: Position, attacker: Ship, launch: Aim | None) -> Modifier:
    return Modifier(launch.sensors if launch else sensors_of(p, attacker, p[attacker.posture].blinded), "Sensors")


def _point_defense(p: Position, ship: Ship, attacker: Ship, attack: Attack) -> Test[bool]:
    """EX-37."""
    modifiers, busy = _gunnery(p, ship)
    tracking = _tracking(p, attacker, attack.aim if attack.flown else None)
    return pass_or_fail(modifiers, ship.options.point_defense_tn, (tracking, busy))


@query
@remembered
def _agility(p: Position, ship: Ship) -> Modifiers:
    posture = p[ship.posture]
    return (
        *piloting(p, ship),
        Modifier(-2 * p[ship.reactor_offline], "reactor offline"),  # EX-48
        Modifier(posture.ew_defense, "EW"),
        Modifier(posture.evasion_g, "burn"),
        guidance(p, ship, Guided.EVASION),
    )


def _evasion(p: Position, ship: Ship, attacker: Ship, attack: Attack) -> Test[bool]:
    """EX-34, EX-35."""
    tn = MEDIUM_TORPEDO_TN if attack.launched == Band.MEDIUM else EVASION_TN
    aim = _marksmanship(p, attacker, attack.aim if attack.flown else None, 0 if attack.weapon else attack.damage.dice)
    accuracy = attacker.effects.changes(p, "accuracy", 0, ship, attacker.weapons.get(attack.weapon or ""))
    return pass_or_fail(_agility(p, ship), tn, aim + accuracy)


@query
@remembered
def _marksmanship(p: Position, attacker: Ship, launch: Aim | None, set_up_dice: int) -> Modifiers:
    """What it adds to the TN to evade it (EX-47). A Set-Up goes by the captain instead of Sensors (EX-13, EX-R5)."""
    aim = launch or aim_of(p, attacker)
    if set_up_dice:
        skill = Modifier(_set_up_bonus(p, attacker), "captain"), Modifier(set_up_dice, "SP")
    else:
        skill = Modifier(aim.sensors, "Sensors"), Modifier(-aim.weapons_losses, "Weapons loss")
    # EX-36, EX-R7: a burn helps to evade all the ship's attacks this round, whenever they were launched.
    return *skill, *aim.bonuses, Modifier(-p[attacker.posture].evasion_g, "attacker's burn")


def _set_up_bonus(p: Position, ship: Ship) -> int:
    captain = ship.officers.get(Role.CAPTAIN)
    return min(ship.set_up_bonus, ship.competence) if captain and is_out(p, captain) else ship.set_up_bonus


_DEFENSES = {
    Guided.POINT_DEFENSE: (_point_defense, None, "EX-37", "Point defense by {ship} against {attacker}'s {weapon}"),
    Guided.EVASION: (_evasion, Role.PILOT, "EX-34", "Evasion by {ship} of {attacker}'s {weapon}"),
}


def chance_to_hit(p: Position, attacker: Ship, attack: Attack, defense: Defense = Defense.BOTH) -> float:
    """As things stand, before any more burns or stunts."""
    ship, chance = attacker.fleet.ships[attack.at], 1.0

    def fails(test: Test[bool], roll: str, role: Role | None) -> float:
        using = attacker.weapons.get(attack.weapon or ""), ship.officers.get(role)
        return dict(chances(foresee(p, test, roll, ship, attacker, using))).get(False, 0.0)

    if defense in _SHOOTING and attack.launched and can_shoot_down(p, ship, attacker):
        chance *= fails(_point_defense(p, ship, attacker, attack), "EX-37", None)
    if defense in _EVADING and can_evade(p, ship, attacker, attack):
        chance *= fails(_evasion(p, ship, attacker, attack), "EX-34", Role.PILOT)
    return chance
