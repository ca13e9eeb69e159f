"""How things stand: what the rules, doctrine and views all read off a position."""

from collections.abc import Iterable, Mapping, Sequence

from fracas.engine import EVERYONE, Audience, Position, Supposing, only, query, remembered
from fracas.rulesets.expanse.rules.state import Attack, Fleet, Hit, Lock, Ship, Ships, Stunts, Weapon
from fracas.rulesets.expanse.rules.terms import MOST_STACKS, NORMAL_LOSSES, REACTOR, Band, Guided, Loss, Status, Stunt
from fracas.rulesets.expanse.scenario.fields import USUAL_FORTUNE

BLINDEST = -2
#: Stands for a seat, to ask what is public. No side can have this name.
ANYBODY = ""


def is_active(p: Position, ship: Ship) -> bool:
    return p[ship.status] == Status.ACTIVE


@query
@remembered
def active_ships(p: Position, fleet: Fleet) -> Ships:
    return tuple([ship for ship in fleet.ships.values() if is_active(p, ship)])


@query
@remembered
def active_enemies(p: Position, ship: Ship) -> Ships:
    return tuple([enemy for enemy in ship.enemies if is_active(p, enemy)])


def is_hidden_from(p: Position, ship: Ship, seat: str | None) -> bool:
    """EX-R26."""
    is_outsider = ship.starts_undetected and seat not in (None, ship.side)
    return is_outsider and p[ship.status] in (Status.UNDETECTED, Status.NOT_ARRIVED)


def audience_of(p: Position, ship: Ship) -> Audience:
    """Who may hear of it."""
    return only(ship.side) if is_hidden_from(p, ship, ANYBODY) else EVERYONE


def known_ships(p: Position, ships: Iterable[Ship], seat: str | None) -> list[Ship]:
    return [ship for ship in ships if not is_hidden_from(p, ship, seat)]


def as_known_to(p: Position, fleet: Fleet, seat: str) -> Position:
    """Other sides have the usual Fortune, so that a forecast of an effect's cost tells nothing."""
    others = (ship for ship in fleet.ships.values() if ship.side != seat and ship.effects.in_force)
    return Supposing(p, {person.fortune: USUAL_FORTUNE for ship in others for person in ship.crew})


def band_between(p: Position, one: Ship, other: Ship) -> Band:
    return p[one.pairs[other.name].range]


def sensors_of(p: Position, ship: Ship, blinded: int = 0) -> int:
    """Sensors losses have no floor (EX-46, EX-R17). Blinding stops at -2, and never lifts a score (EX-6, EX-R4)."""
    score = ship.effects.stat(p, "sensors", ship.sensors) - p[ship.losses[Loss.SENSORS]]
    return min(score, max(BLINDEST, score - blinded))


def sp_on(stunts: Stunts, stunt: Stunt, test: Guided | None = None) -> int:
    for purchase in stunts:
        if purchase.stunt == stunt and purchase.test == test:
            return purchase.sp
    return 0


def without(stunts: Stunts, stunt: Stunt, test: Guided | None = None) -> Stunts:
    return tuple([purchase for purchase in stunts if purchase.stunt != stunt or purchase.test != test])


def working_weapons(p: Position, ship: Ship) -> list[str]:
    offline = p[ship.weapons_offline] if ship.weapons else ()
    return [name for name in ship.weapons if name not in offline]


def working_pdcs(p: Position, ship: Ship) -> int:
    return len(ship.pdcs - p[ship.weapons_offline]) if ship.pdcs else 0


def working_systems(p: Position, ship: Ship) -> list[str]:
    """What a serious loss could still put offline: each only once (EX-R17)."""
    return working_weapons(p, ship) + [REACTOR] * (not p[ship.reactor_offline])


def is_loaded(p: Position, weapon: Weapon) -> bool:
    return weapon.ammo is None or p[weapon.ammo] != 0


@remembered
def room_for_losses(p: Position, ship: Ship) -> Mapping[Loss, int]:
    """How many more stacks of each normal loss can be taken, if any (EX-40, EX-R17)."""
    kinds = NORMAL_LOSSES if is_armed(p, ship) else NORMAL_LOSSES[:-1]
    repaired = p[ship.repaired] if ship.options.loss_cap == "ever" else ()
    return {kind: room for kind in kinds if (room := MOST_STACKS - p[ship.losses[kind]] - repaired.count(kind)) > 0}


@query
def is_armed(p: Position, ship: Ship) -> bool:
    return bool(working_weapons(p, ship))


def hull_category(p: Position, ship: Ship) -> int:
    return ship.hull - p[ship.scorched] if ship.options.plasma == "lasting" else ship.hull


def lock_on(p: Position, ship: Ship) -> Lock | None:
    for lock in p[ship.fleet.locks] if ship.fleet.has_grapplers else ():
        if ship.name in (lock.holder, lock.held):
            return lock
    return None


def locked_to(p: Position, ship: Ship) -> Ship | None:
    lock = lock_on(p, ship)
    return ship.fleet.ships[lock.held if lock.holder == ship.name else lock.holder] if lock else None


def attacks_on(p: Position, ship: Ship) -> list[tuple[Ship, Attack]]:
    return [(enemy, attack) for enemy in ship.enemies for attack in p[enemy.attacks] if attack.at == ship.name]


def can_evade(p: Position, ship: Ship, attacker: Ship, attack: Attack) -> bool:
    """Not a torpedo from Long range (EX-35), nor anything from the other ship of a lock (EX-25)."""
    if attack.launched == Band.LONG or locked_to(p, ship) is attacker:
        return False
    return not ship.effects.forbidden_by(p, "evade")


@query
@remembered
def can_shoot_down(p: Position, ship: Ship, attacker: Ship) -> bool:
    """Whether a PDC bears on this ship's torpedoes. One alone covers only the way it faces (EX-28, EX-R11)."""
    pdcs = 0 if ship.effects.forbidden_by(p, "point-defense") else working_pdcs(p, ship)
    return pdcs > 1 or (pdcs == 1 and (not ship.options.arcs or p[ship.target] in (attacker.name, None)))


def hits_on(p: Position, ship: Ship) -> list[tuple[Ship, Hit]]:
    return [(enemy, hit) for enemy in ship.enemies for hit in p[enemy.hits] if hit.at == ship.name]


def least_stacked(p: Position, ship: Ship, takeable: Sequence[Loss], preferred: Sequence[Loss] = ()) -> Loss:
    """Among the preferred kinds if any can be taken, and the earlier on a tie."""
    kinds = [kind for kind in preferred if kind in takeable] or takeable
    return min(kinds, key=lambda kind: p[ship.losses[kind]])
