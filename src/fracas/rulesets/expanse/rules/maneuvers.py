"""Step 2: ranges change, by maneuver or by chase."""

from collections.abc import Mapping
from itertools import combinations, product
from typing import NamedTuple

from fracas.engine import (
    Board,
    Modifier,
    Narrator,
    Position,
    narration,
    query,
    step,
)
from fracas.rulesets.expanse.rules.asks import tell_if_forbidden
from fracas.rulesets.expanse.rules.courses import Course, Release, are_hostile, set_course, stays_put
from fracas.rulesets.expanse.rules.crew import attempt, contend, guidance, piloting, use_guidance
from fracas.rulesets.expanse.rules.exits import leave_fight
from fracas.rulesets.expanse.rules.grapples import Body, body_of, break_lock
from fracas.rulesets.expanse.rules.harm import endure_burns
from fracas.rulesets.expanse.rules.rolls import THREE_DICE, Entrant, Test, drama_die, margin_and_drama
from fracas.rulesets.expanse.rules.standing import active_enemies, attacks_on, band_between, is_active, lock_on
from fracas.rulesets.expanse.rules.state import Chase, Modifiers, Ship, Ships
from fracas.rulesets.expanse.rules.terms import (
    BANDS,
    DISTANCE,
    HEAD_START,
    Band,
    Guided,
    Role,
    Status,
    WeaponType,
    band_of_lead,
)


class Mover(NamedTuple):
    """One side of a pair: what it wants of the other."""

    body: Body
    wish: Band | None
    flees: bool
    g: int = 0


def maneuvers(t: Board, ships: Ships) -> None:
    if all(stays_put(t, ship) for ship in ships):
        for one, other in combinations(ships, 2):
            t[one.pair_with(other).chase] = None
    else:
        _maneuver(t, ships)


@step("EX-14", "EX-R6")
def _maneuver(t: Board, ships: Ships) -> None:
    t.subheading("EX-15", "Maneuvers")
    for release, _ in t.offer(map(Release, ships)):
        break_lock(t, release.ship)
    bodies = [body for ship in ships if (body := body_of(t, ship)).helm is ship]
    courses = dict(zip(bodies, t.together(lambda body: set_course(t, body, bodies), bodies), strict=True))
    pairs = [(_mover(one, other, courses), _mover(other, one, courses)) for one, other in combinations(bodies, 2)]
    in_play = [pair for pair in pairs if _is_in_play(t, *pair)]
    moving = {mover.body for pair in in_play for mover in pair if mover.wish}
    burns = _light_burns(t, {body.helm: c.g for body, c in courses.items() if c.g and (c.flees or body in moving)})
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


def _mover(body: Body, other: Body, courses: Mapping[Body, Course]) -> Mover:
    course = courses[body]
    return Mover(body, course.wishes.get(other.helm), course.flees and are_hostile(body, other))


def _is_in_play(p: Position, one: Mover, other: Mover) -> bool:
    wishes = [mover.wish for mover in (one, other) if mover.wish]
    return one.flees or other.flees or any(wish != band_between(p, one.body.helm, other.body.helm) for wish in wishes)


def _light_burns(t: Board, burns: dict[Ship, int]) -> dict[Ship, int]:
    for ship, g in burns.items():
        t.tell("EX-17", "{ship} lights a high-G burn of +{g}", ship=ship, g=g)
    return burns


@narration
def _tell_of_hindrances(t: Narrator, ships: Ships) -> None:
    for ship in ships:
        tell_if_forbidden(t, ship, "maneuver", "EX-15", ship.orders.range)
        tell_if_forbidden(t, ship, "burn", "EX-17", ship.orders.maneuver_g)
        tell_if_forbidden(t, ship, "flee", "EX-20", ship.orders.flee)
        if ship.orders.maneuver_g and t[ship.reactor_offline]:
            t.skip_order(ship.side, "EX-48", "{ship} cannot burn with its reactor offline", ship=ship)
        if ship.orders.flee and lock_on(t, ship):
            t.skip_order(ship.side, "EX-R19", "{ship} cannot flee while it is locked to another ship", ship=ship)
        elif ship.orders.range and body_of(t, ship).helm is not ship:
            t.skip_order(ship.side, "EX-R19", "{ship} cannot maneuver: the ship locked to it has the helm", ship=ship)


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
        entrants.append(
            Entrant(
                ship,
                Test(THREE_DICE, margin_and_drama, modifiers),
                ship.skills[Role.PILOT],
                ship.officers.get(Role.PILOT),
            )
        )
    victory = contend(t, Role.PILOT, entrants, "EX-16", "Maneuver by {ship}")
    for ship, test, *_ in entrants:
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


@narration
def _tell_of_move(t: Narrator, ship: Ship, other: Ship, band: Band, rule: str) -> None:
    gap = DISTANCE[band] - DISTANCE[band_between(t, ship, other)]
    verb = "holds" if not gap else "opens to" if gap > 0 else "closes to"
    t.tell(rule, "{ship} {verb} {band} range with {other}", ship=ship, verb=verb, band=band, other=other)


def _move(t: Board, body: Body, other: Body, band: Band, rule: str) -> None:
    _tell_of_move(t, body.helm, other.helm, band, rule)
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
    return attempt(t, ship, Role.PILOT, test, "EX-20", what, on=against.helm, other=against.helm)


@query
def _is_clear(p: Position, ship: Ship) -> bool:
    """EX-R8: far enough ahead of every enemy, with no torpedo after it."""
    if not is_active(p, ship) or attacks_on(p, ship):
        return False
    chases = [p[ship.pair_with(enemy).chase] for enemy in active_enemies(p, ship)]
    return bool(chases) and all(chase and chase.lead >= ship.options.escape_lead for chase in chases)
