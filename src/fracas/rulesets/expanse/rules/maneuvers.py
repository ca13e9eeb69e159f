"""Step 2: ranges change, by maneuver or by chase."""

from functools import partial
from itertools import combinations
from typing import NamedTuple

from fracas.engine import Board, Modifier, Narrator, Part, Position, Teller, narration, query, remembered, step
from fracas.rulesets.expanse.rules.asks import tell_if_forbidden
from fracas.rulesets.expanse.rules.courses import Course, Release, are_hostile, set_course, stays_put
from fracas.rulesets.expanse.rules.crew import attempt, contend, entrant, guidance, piloting, use_guidance
from fracas.rulesets.expanse.rules.exits import leave_fight
from fracas.rulesets.expanse.rules.grapples import Body, bodies_of, body_of, break_lock
from fracas.rulesets.expanse.rules.harm import endure_burns
from fracas.rulesets.expanse.rules.rolls import THREE_DICE, Entrant, Test, drama_die
from fracas.rulesets.expanse.rules.standing import active_enemies, attacks_on, band_between, is_active, lock_on
from fracas.rulesets.expanse.rules.state import Chase, Modifiers, Pair, Ship, Ships
from fracas.rulesets.expanse.rules.terms import BANDS, DISTANCE, HEAD_START, Band, Guided, Role, Status, band_of_lead


class Mover(NamedTuple):
    """One side of a pair: what it wants of the other."""

    body: Body
    other: Body
    wish: Band | None
    flees: bool
    g: int = 0


class Plan(NamedTuple):
    """What every ship's course comes to, before any dice."""

    burns: dict[Ship, int]
    in_play: list[tuple[Mover, Mover]]
    #: The chases of the pairs in which nobody flees.
    ended: list[Part[Chase | None]]


def maneuvers(t: Board, ships: Ships) -> None:
    if all(stays_put(t, ship) for ship in ships):
        for one, other in combinations(ships, 2):
            t[one.pairs[other.name].chase] = None
    else:
        _maneuver(t, ships)


@step("EX-14", "EX-R6")
def _maneuver(t: Board, ships: Ships) -> None:
    t.subheading("EX-15", "Maneuvers")
    for release, _ in t.offer(map(Release, ships)):
        break_lock(t, release.ship)
    bodies = bodies_of(t, ships)
    courses = tuple(t.together(partial(set_course, t, bodies), bodies))
    plan = _plan(t, courses)
    _tell_of_burns(t, ships, plan.burns)
    for chase in plan.ended:
        t[chase] = None
    for one, other in plan.in_play:
        (_chase if one.flees or other.flees else _jockey)(t, one, other)
    endure_burns(t, plan.burns)
    for ship in [course.body.helm for course in courses if course.flees and _is_clear(t, course.body.helm)]:
        t.tell("EX-20", "{ship} escapes", ship=ship)
        leave_fight(t, ship, Status.ESCAPED)


@remembered
def _plan(p: Position, courses: tuple[Course, ...]) -> Plan:
    """EX-R7: a burn is lit only by a ship that flees, or has a wish in a pair that is in play."""
    pairs = [(_mover(one, other.body), _mover(other, one.body)) for one, other in combinations(courses, 2)]
    in_play = [pair for pair in pairs if _is_in_play(p, *pair)]
    moving = {mover.body for pair in in_play for mover in pair if mover.wish}
    burns = {each.body.helm: each.g for each in courses if each.g and (each.flees or each.body in moving)}

    def burning(mover: Mover) -> Mover:
        return mover._replace(g=burns.get(mover.body.helm, 0))

    ended = [pair.chase for one, other in pairs if not (one.flees or other.flees) for pair in _between(one)]
    return Plan(burns, [(burning(one), burning(other)) for one, other in in_play], ended)


def _mover(course: Course, other: Body) -> Mover:
    body = course.body
    return Mover(body, other, dict(course.wishes).get(other.helm), course.flees and are_hostile(body, other))


def _between(mover: Mover) -> list[Pair]:
    return [ours.pairs[theirs.name] for ours in mover.body.ships for theirs in mover.other.ships]


def _is_in_play(p: Position, one: Mover, other: Mover) -> bool:
    wishes = [mover.wish for mover in (one, other) if mover.wish]
    return one.flees or other.flees or any(wish != band_between(p, one.body.helm, other.body.helm) for wish in wishes)


@narration
def _tell_of_burns(t: Narrator, ships: Ships, burns: dict[Ship, int]) -> None:
    for ship, g in burns.items():
        t.tell("EX-17", "{ship} lights a high-G burn of +{g}", ship=ship, g=g)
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


def _maneuver_modifiers(p: Position, mover: Mover) -> Modifiers:
    """EX-16, EX-17, EX-26."""
    ship, smaller = mover.body.helm, Modifier(max(0, mover.other.size - mover.body.size), "smaller")
    return *piloting(p, ship), smaller, Modifier(mover.g, "burn"), guidance(p, ship, Guided.MANEUVER)


@step("EX-15", "EX-16", "EX-17", "EX-R6")
def _jockey(t: Board, one: Mover, other: Mover) -> None:
    here = DISTANCE[band_between(t, one.body.helm, other.body.helm)]
    gaps = {mover: DISTANCE[mover.wish] - here for mover in (one, other) if mover.wish}
    is_contested = len({(gap > 0) - (gap < 0) for gap in gaps.values()}) > 1 or any(mover.g for mover in gaps)
    mover = _maneuver_test(t, one, other) if is_contested else next(iter(gaps))
    if mover and mover.wish:
        most = 2 if mover.g else 1
        _move(t, mover, BANDS[here + max(-most, min(most, gaps[mover]))], "EX-15")


def _maneuver_test(t: Board, one: Mover, other: Mover) -> Mover | None:
    _tell_of_wishes(t, one, other)
    entrants = _entrant(t, one), _entrant(t, other)
    victory = contend(t, Role.PILOT, entrants, "EX-16", "Maneuver by {ship}")
    for each in entrants:
        use_guidance(t, each.ship, Guided.MANEUVER, each.test)
    if not victory:
        t.tell("EX-R1", "Neither pilot gains the upper hand, and the range stays")
        return None
    winner = one if victory[0] is one.body.helm else other
    t.tell("EX-16", "{winner} outflies {loser}", winner=winner.body.helm, loser=winner.other.helm)
    for ship in winner.other.ships:
        if ship.has_rail_gun:
            _be_outflown(t, ship, winner.body.ships)
    return winner


@narration
def _tell_of_wishes(t: Teller, *movers: Mover) -> None:
    for body, other, wish, *_ in movers:
        if wish:
            t.tell("EX-15", "{ship} wants {band} range to {rival}", ship=body.helm, band=wish, rival=other.helm)


@query
@remembered
def _entrant(p: Position, mover: Mover) -> Entrant:
    ship, other = mover.body.helm, mover.other.helm
    return entrant(ship, Role.PILOT, _maneuver_modifiers(p, mover), other if other.side != ship.side else None)


@step("EX-29")
def _be_outflown(t: Board, ship: Ship, winners: Ships) -> None:
    posture = t[ship.posture]
    t[ship.posture] = posture._replace(outflown_by=posture.outflown_by | {winner.name for winner in winners})


@narration
def _tell_of_move(t: Narrator, ship: Ship, other: Ship, band: Band, rule: str) -> None:
    gap = DISTANCE[band] - DISTANCE[band_between(t, ship, other)]
    verb = "holds" if not gap else "opens to" if gap > 0 else "closes to"
    t.tell(rule, "{ship} {verb} {band} range with {other}", ship=ship, verb=verb, band=band, other=other)


def _move(t: Board, mover: Mover, band: Band, rule: str) -> None:
    _tell_of_move(t, mover.body.helm, mover.other.helm, band, rule)
    for pair in _between(mover):
        t[pair.range] = band


@step("EX-20", "EX-R8")
def _chase(t: Board, one: Mover, other: Mover) -> None:
    runner, pursuer = (one, other) if one.flees else (other, one)
    pair = one.body.helm.pairs[other.body.helm.name]
    fleeing, before = frozenset([mover.body.helm.name for mover in (one, other) if mover.flees]), t[pair.chase]
    lead = before.lead if before and before.fleeing & fleeing else HEAD_START[t[pair.range]]
    for mover in one, other:
        if mover.flees or mover.wish:
            lead += _chase_test(t, mover) * (1 if mover.flees else -1)
    chase = Chase(max(0, lead), fleeing)
    t.tell("EX-R8", "{ship} leads {other} by {lead}", ship=runner.body.helm, other=pursuer.body.helm, lead=chase.lead)
    if (band := band_of_lead(chase.lead)) != t[pair.range]:
        _move(t, runner if DISTANCE[band] > DISTANCE[t[pair.range]] else pursuer, band, "EX-R8")
    for pair in _between(runner):
        t[pair.chase] = chase


@step("EX-R8")
def _chase_test(t: Board, mover: Mover) -> int:
    ship, other, test = mover.body.helm, mover.other.helm, _pursuit(t, mover)
    use_guidance(t, ship, Guided.MANEUVER, test)
    what = "{ship} flees {other}" if mover.flees else "{ship} pursues {other}"
    return attempt(t, ship, Role.PILOT, test, "EX-20", what, on=other, other=other)


@query
@remembered
def _pursuit(p: Position, mover: Mover) -> Test[int]:
    return Test(THREE_DICE, drama_die, _maneuver_modifiers(p, mover), mover.body.helm.options.chase_tn)


@query
def _is_clear(p: Position, ship: Ship) -> bool:
    """EX-R8: far enough ahead of every enemy, with no torpedo after it."""
    for enemy in (enemies := active_enemies(p, ship)):
        if not (chase := p[ship.pairs[enemy.name].chase]) or chase.lead < ship.options.escape_lead:
            return False
    return bool(enemies) and is_active(p, ship) and not attacks_on(p, ship)
