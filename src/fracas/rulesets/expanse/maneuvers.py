"""Step 2: ranges change, by maneuver or by chase."""

from collections.abc import Mapping
from itertools import combinations, product
from typing import NamedTuple

from fracas.engine import Board, Modifier, Position, query, step
from fracas.rulesets.expanse.choices import ask, burn_label, confirm, given, skip_order
from fracas.rulesets.expanse.crew import attempt, contend, guidance, piloting, use_guidance
from fracas.rulesets.expanse.doctrine import doctrine_of
from fracas.rulesets.expanse.exits import leave_fight
from fracas.rulesets.expanse.grapples import Body, body_of, break_lock
from fracas.rulesets.expanse.harm import endure_burns
from fracas.rulesets.expanse.rolls import THREE_DICE, Entrant, Test, drama_die, margin_and_drama
from fracas.rulesets.expanse.scenario import THE_TARGET
from fracas.rulesets.expanse.standing import active_enemies, attacks_on, band_between, is_active, lock_on
from fracas.rulesets.expanse.state import Chase, Modifiers, Ship, Ships
from fracas.rulesets.expanse.terms import (
    BANDS,
    DISTANCE,
    HARDEST_BURN,
    HEAD_START,
    Band,
    Guided,
    Role,
    Status,
    WeaponType,
    Wish,
    band_of_lead,
)

BURNS = range(HARDEST_BURN + 1)
WISHES = tuple(Wish)


class Course(NamedTuple):
    """What a pilot means to do. Wishes are toward other helms."""

    flees: bool
    wishes: Mapping[Ship, Band]
    g: int


class Mover(NamedTuple):
    """One side of a pair: what it wants of the other."""

    body: Body
    wish: Band | None
    flees: bool
    g: int = 0


def maneuvers(t: Board, ships: Ships) -> None:
    """Rounds in which nobody could want to move cost odds nothing."""
    if t.attended or any(map(_might_move, ships)):
        _maneuver(t, ships)
    else:
        for one, other in combinations(ships, 2):
            t[one.pair_with(other).chase] = None


def _might_move(ship: Ship) -> bool:
    return bool(ship.orders.range or ship.orders.flee or ship.orders.release or doctrine_of(ship).takes_initiative)


@step("EX-14", "EX-R6")
def _maneuver(t: Board, ships: Ships) -> None:
    t.subheading("EX-15", "Maneuvers")
    _release_holds(t, ships)
    bodies = [body for ship in ships if (body := body_of(t, ship)).helm is ship]
    courses = dict(zip(bodies, t.together(lambda body: _set_course(t, body, bodies), bodies), strict=True))
    pairs = [(_mover(one, other, courses), _mover(other, one, courses)) for one, other in combinations(bodies, 2)]
    in_play = [pair for pair in pairs if _is_in_play(t, *pair)]
    moving = {mover.body for pair in in_play for mover in pair if mover.wish}
    burns = _light_burns(t, {body.helm: c.g for body, c in courses.items() if c.g and (c.flees or body in moving)})
    if t.listening:
        _tell_of_hindrances(t, ships)
    for one, other in pairs:
        if not (one.flees or other.flees):
            _keep_chase(t, one.body, other.body, None)
    for pair in in_play:
        one, other = (mover._replace(g=burns.get(mover.body.helm, 0)) for mover in pair)
        (_chase if one.flees or other.flees else _jockey)(t, one, other)
    endure_burns(t, burns)
    for ship in [body.helm for body, course in courses.items() if course.flees and _is_clear(t, body.helm)]:
        t.tell("EX-20", "{ship} escapes", ship=ship)
        leave_fight(t, ship, Status.ESCAPED)


def _release_holds(t: Board, ships: Ships) -> None:
    def choose(ship: Ship) -> bool:
        prompt = "release the grappled ship?"
        return confirm(t, ship, "EX-R19", prompt, lambda: doctrine_of(ship).releases(t, ship), ship.orders.release)

    holders = [ship for ship in ships if (lock := lock_on(t, ship)) and lock.holder == ship.name]
    for ship, releases in zip(holders, t.together(choose, holders), strict=True):
        if releases:
            break_lock(t, ship)


def _are_hostile(one: Body, other: Body) -> bool:
    # The two ships of a lock are on different sides.
    return one.helm.side != other.helm.side or len(one.ships) + len(other.ships) > 2


def _set_course(t: Board, body: Body, bodies: list[Body]) -> Course:
    ship, doctrine = body.helm, doctrine_of(body.helm)
    others = [other for other in bodies if other is not body]
    may_flee = len(body.ships) == 1 and (ship.orders.flee or any(_are_hostile(body, other) for other in others))
    flees = may_flee and confirm(t, ship, "EX-20", "flee?", lambda: doctrine.flees(t, ship), ship.orders.flee)
    wishes = {}
    for other in others:
        # Range to an ally matters to no attack, so only an order moves it.
        has_say = not flees if _are_hostile(body, other) else ship.orders.range
        if has_say and (wish := _wish(t, ship, other)) is not Wish.ANY:
            wishes[other.helm] = Band(wish)
    if not (flees or wishes):
        return Course(False, {}, 0)
    burns = BURNS[:1] if t[ship.reactor_offline] else BURNS
    prompt, order = "how hard a high-G burn, if it moves?", given(ship.orders.maneuver_g)
    g = ask(
        t, ship, "EX-17", prompt, burns, lambda: doctrine.maneuver_g(t, ship, wishes, flees), order, label=burn_label
    )
    return Course(flees, wishes, g)


def _wish(t: Board, ship: Ship, other: Body) -> Wish:
    def doctrine() -> Wish:
        enemies = [enemy for enemy in other.ships if enemy.side != ship.side]
        return doctrine_of(ship).wish(t, ship, enemies[0]) if enemies else Wish.ANY

    def label(wish: Wish) -> str:
        if wish is Wish.ANY:
            return "Any: do not contest it"
        return f"{'Hold' if Band(wish) == band_between(t, ship, other.helm) else 'Make for'} {wish} range"

    prompt = f"what range does it want to {other.helm.name}?"
    return ask(t, ship, "EX-15", prompt, WISHES, doctrine, given(_ordered_wish(t, ship, other)), label=label)


def _ordered_wish(p: Position, ship: Ship, other: Body) -> Wish | None:
    """A wish toward either ship of a lock is toward its helm (EX-R19)."""
    if (wishes := ship.orders.range) is None:
        return None
    if THE_TARGET in wishes:
        wishes = {p[ship.target] or THE_TARGET: wishes[THE_TARGET]}
    named = (wishes.get(each.name, Wish.ANY) for each in (other.helm, *other.ships))
    return next((wish for wish in named if wish is not Wish.ANY), Wish.ANY)


def _mover(body: Body, other: Body, courses: Mapping[Body, Course]) -> Mover:
    course = courses[body]
    return Mover(body, course.wishes.get(other.helm), course.flees and _are_hostile(body, other))


def _is_in_play(p: Position, one: Mover, other: Mover) -> bool:
    wishes = [mover.wish for mover in (one, other) if mover.wish]
    return one.flees or other.flees or any(wish != band_between(p, one.body.helm, other.body.helm) for wish in wishes)


def _light_burns(t: Board, burns: dict[Ship, int]) -> dict[Ship, int]:
    for ship, g in burns.items():
        t.tell("EX-17", "{ship} lights a high-G burn of +{g}", ship=ship, g=g)
    return burns


def _tell_of_hindrances(t: Board, ships: Ships) -> None:
    for ship in ships:
        if ship.orders.maneuver_g and t[ship.reactor_offline]:
            skip_order(t, ship, "EX-48", "{ship} cannot burn with its reactor offline")
        if ship.orders.flee and lock_on(t, ship):
            skip_order(t, ship, "EX-R19", "{ship} cannot flee while it is locked to another ship")
        elif ship.orders.range and body_of(t, ship).helm is not ship:
            skip_order(t, ship, "EX-R19", "{ship} cannot maneuver: the ship locked to it has the helm")


@query
def _maneuver_modifiers(p: Position, mover: Mover, against: Body) -> Modifiers:
    """EX-16, EX-17, EX-26."""
    ship, smaller = mover.body.helm, Modifier(max(0, against.size - mover.body.size), "smaller")
    return *piloting(p, ship), smaller, Modifier(mover.g, "burn"), guidance(p, ship, Guided.MANEUVER)


@step("EX-15", "EX-16", "EX-17", "EX-R6")
def _jockey(t: Board, one: Mover, other: Mover) -> None:
    here = DISTANCE[band_between(t, one.body.helm, other.body.helm)]
    wishing = [(mover, DISTANCE[mover.wish] - here) for mover in (one, other) if mover.wish]
    if len({(gap > 0) - (gap < 0) for _, gap in wishing}) > 1 or any(mover.g for mover, _ in wishing):
        for mover, _ in wishing:
            ship, rival = mover.body.helm, (other if mover is one else one).body.helm
            t.tell("EX-15", "{ship} wants {band} range to {rival}", ship=ship, band=mover.wish, rival=rival)
        winner = _maneuver_test(t, one, other)
        wishing = [(mover, gap) for mover, gap in wishing if mover is winner]
    if wishing:
        mover, gap = wishing[0]
        most = 2 if mover.g else 1
        _move(t, mover.body, (other if mover is one else one).body, BANDS[here + max(-most, min(most, gap))], "EX-15")


def _maneuver_test(t: Board, one: Mover, other: Mover) -> Mover | None:
    entrants = []
    for mover, against in (one, other), (other, one):
        ship, modifiers = mover.body.helm, _maneuver_modifiers(t, mover, against.body)
        entrants.append(Entrant(ship, Test(THREE_DICE, margin_and_drama, modifiers), ship.skills[Role.PILOT]))
    victory = contend(t, Role.PILOT, entrants, "EX-16", "Maneuver by {ship}")
    for ship, test, _ in entrants:
        use_guidance(t, ship, Guided.MANEUVER, test.modifiers)
    if not victory:
        t.tell("EX-R1", "Neither pilot gains the upper hand, and the range stays")
        return None
    winner, loser = (one, other) if victory[0] is one.body.helm else (other, one)
    t.tell("EX-16", "{winner} outflies {loser}", winner=winner.body.helm, loser=loser.body.helm)
    for ship in loser.body.ships:
        _be_outflown(t, ship, winner.body.ships)
    return winner


@step("EX-29")
def _be_outflown(t: Board, ship: Ship, winners: Ships) -> None:
    if any(weapon.type is WeaponType.RAIL_GUN for weapon in ship.weapons.values()):
        posture = t[ship.posture]
        t[ship.posture] = posture._replace(outflown_by=posture.outflown_by | {winner.name for winner in winners})


def _move(t: Board, body: Body, other: Body, band: Band, rule: str) -> None:
    if t.listening:
        gap = DISTANCE[band] - DISTANCE[band_between(t, body.helm, other.helm)]
        verb = "holds" if not gap else "opens to" if gap > 0 else "closes to"
        t.tell(rule, "{ship} {verb} {band} range with {other}", ship=body.helm, verb=verb, band=band, other=other.helm)
    for ours, theirs in product(body.ships, other.ships):
        t[ours.pair_with(theirs).range] = band


def _keep_chase(t: Board, one: Body, other: Body, chase: Chase | None) -> None:
    for ours, theirs in product(one.ships, other.ships):
        t[ours.pair_with(theirs).chase] = chase


@step("EX-20", "EX-R8")
def _chase(t: Board, one: Mover, other: Mover) -> None:
    pair = one.body.helm.pair_with(other.body.helm)
    fleeing, before = frozenset(mover.body.helm.name for mover in (one, other) if mover.flees), t[pair.chase]
    lead = before.lead if before and before.fleeing & fleeing else HEAD_START[t[pair.range]]
    for mover, against in (one, other), (other, one):
        if mover.flees or mover.wish:
            lead += _chase_test(t, mover, against.body) * (1 if mover.flees else -1)
    lead = max(0, lead)
    runner, pursuer = (one.body, other.body) if one.flees else (other.body, one.body)
    band = band_of_lead(lead)
    t.tell("EX-R8", "{ship} leads {other} by {lead}", ship=runner.helm, other=pursuer.helm, lead=lead)
    if band != t[pair.range]:
        gaining, losing = (runner, pursuer) if DISTANCE[band] > DISTANCE[t[pair.range]] else (pursuer, runner)
        _move(t, gaining, losing, band, "EX-R8")
    _keep_chase(t, runner, pursuer, Chase(lead, fleeing))


@step("EX-R8")
def _chase_test(t: Board, mover: Mover, against: Body) -> int:
    ship = mover.body.helm
    test = Test(THREE_DICE, drama_die, _maneuver_modifiers(t, mover, against), ship.options.chase_tn)
    use_guidance(t, ship, Guided.MANEUVER, test.modifiers)
    what = "{ship} flees {other}" if mover.flees else "{ship} pursues {other}"
    return attempt(t, ship, Role.PILOT, test, "EX-20", what, other=against.helm)


@query
def _is_clear(p: Position, ship: Ship) -> bool:
    """EX-R8: far enough ahead of every enemy, with no torpedo after it."""
    if not is_active(p, ship) or attacks_on(p, ship):
        return False
    chases = [p[ship.pair_with(enemy).chase] for enemy in active_enemies(p, ship)]
    return bool(chases) and all(chase and chase.lead >= ship.options.escape_lead for chase in chases)
