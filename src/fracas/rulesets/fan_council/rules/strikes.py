"""Tokens and what they do (FC-48 to FC-51)."""

from collections.abc import Callable

from fracas.engine import Board, Check, Lookup, Modifier, Position, Table, Total, rule, step
from fracas.rulesets.fan_council.rules import asks as doctrine
from fracas.rulesets.fan_council.rules.arithmetic import QUARTERS
from fracas.rulesets.fan_council.rules.findings import roll_plain
from fracas.rulesets.fan_council.rules.forces import declare
from fracas.rulesets.fan_council.rules.horrors import ANY_ELEMENT, count_token, damages_biosphere, sabotage, struck
from fracas.rulesets.fan_council.rules.losses import hurt, record_damage
from fracas.rulesets.fan_council.rules.state import Havoc, Operation, Post, Ship, Side, Strike, Unit
from fracas.rulesets.fan_council.rules.tables import STRIKE_DICE, TOKENS_FOR, TWO_D6
from fracas.rulesets.fan_council.rules.terms import GROUND_TYPES, ORBITAL_TOKENS, SHIPS, Order, Token, UnitType, Use

GROUND_USES = (Use.SABOTAGE, Use.TERRORISM, Use.BIOSPHERE, Use.INFECT)
_SHIP_SURVIVES = Check(TWO_D6, needs=6, passes="it survives", fails="it is destroyed")
_SCATTER = {
    "plus": Lookup(TWO_D6, (Modifier(5, ""),), row=int, caption="{}% is exposed".format),
    "times": Lookup(TWO_D6, row=(5).__mul__, caption="x 5, so {}% is exposed".format),
}
_STRAGGLERS = Lookup(TWO_D6, row=int, caption="{}% miss the next round".format)


def orbital_tokens(hull: int, armed_dropships: int) -> tuple[int, int]:
    """A WarShip's full and limited tokens, with its DropShips' (FC-49)."""
    five = 5 * QUARTERS
    return (1 + (hull - five) // (2 * five) if hull >= five else 0), (0 < hull < five) - (-armed_dropships // five)


def _can_spend(p: Position, unit: Unit, token: Token) -> bool:
    condition = p[unit.condition]
    if not p[unit.tokens].of(token) or condition.post != Post.HERE:
        return False
    if token in ORBITAL_TOKENS and unit.type in SHIPS:
        return condition.ship == Ship.AFLOAT
    return condition.present > 0 or unit.type == UnitType.STOCKPILE


def _can_be_struck(p: Position, unit: Unit, use: Use) -> bool:
    condition = p[unit.condition]
    if use == Use.SHIP:
        return unit.type == UnitType.WARSHIP and condition.ship == Ship.AFLOAT and condition.post == Post.HERE
    return condition.present > 0


def _targets(p: Position, enemy: Side, use: Use) -> list[Unit]:
    return [unit for unit in enemy.units if unit.name in p[enemy.declared] and _can_be_struck(p, unit, use)]


def _uses(p: Position, op: Operation, enemy: Side, token: Token) -> list[Use]:
    if token in ORBITAL_TOKENS and op.scenario.order == Order.PIRATE_BASE:
        return []
    possible = {
        Use.STATION: op.scenario.hex.station and op.scenario.order != Order.PIRATE_BASE,
        Use.MEGAMEK: bool(op.games),
    }
    possible |= {use: bool(_targets(p, enemy, use)) for use in (*STRIKE_DICE, Use.SHIP)}
    return [use for use, tokens in TOKENS_FOR.items() if token in tokens and possible.get(use, True)]


def _choose_strike(t: Board, op: Operation, side: Side, chosen: list[Strike]) -> Strike | None:
    enemy = op.enemy_of(side)

    def tokens(unit: Unit) -> list[Token]:
        spent = [strike.token for strike in chosen if strike.by is unit]
        held = (
            token for token in Token if _can_spend(t, unit, token) and t[unit.tokens].of(token) > spent.count(token)
        )
        return [token for token in held if _uses(t, op, enemy, token)]

    def carriers() -> list[Unit | None]:
        return [None, *filter(tokens, side.units)]

    if (by := doctrine.pick(t, "FC-50", side, "Which unit spends a token, if any?", carriers, None, None)) is None:
        return None
    token = doctrine.pick(t, "FC-50", side, "Which token?", lambda: tokens(by), tokens(by)[0], None)
    uses = _uses(t, op, enemy, token)
    use = doctrine.pick(t, "FC-50", side, "For what?", lambda: uses, uses[0], None)
    if use in GROUND_USES or use in (Use.STATION, Use.MEGAMEK):
        return Strike(by, token, use, element=op.scenario.element)
    targets = _targets(t, enemy, use)
    return Strike(by, token, use, doctrine.pick(t, "FC-50", side, "On whom?", lambda: targets, targets[0], None))


@step("FC-50")
def declare_strikes(t: Board, op: Operation, side: Side, number: int) -> tuple[Strike, ...]:
    """A side with strikes in the scenario makes those and no others. Doctrine makes none."""
    ordered = [(due, strike) for due, strike in op.strikes if op.side_of(strike.by) is side]
    chosen = [strike for due, strike in ordered if due == number and doctrine.makes_strike(t, side)]
    if t[side.disrupted]:
        if chosen:
            doctrine.call_off(t, "FC-12", side, "{side} is disrupted, so it spends no tokens")
        return ()
    if not ordered and any(any(t[unit.tokens]) for unit in side.units):
        while strike := _choose_strike(t, op, side, chosen):
            chosen.append(strike)
    return tuple(chosen)


def make_strikes(t: Board, op: Operation, declared: list[Strike]) -> tuple[Side, ...]:
    """Scatter, and then each strike in file order (FC-R24). Gives the sides on which the enemy's had some effect."""
    t.subheading("FC-50", "Token strikes")
    op.rely_on(t, "FC-R23", "FC-R24")
    under_fire = [strike.target for strike in declared if strike.use in STRIKE_DICE and strike.target]
    for side in op.sides:
        if any(unit.type in GROUND_TYPES and op.side_of(unit) is side for unit in under_fire):
            _scatter(t, op, side)
    harmed = [op.enemy_of(op.side_of(s.by)) for s in sorted(declared, key=lambda s: s.place) if _land(t, op, s)]
    for side in op.sides:
        t[side.exposed] = None
    for strike in declared:
        # Full orbital tokens come back every round (FC-49).
        if strike.token == Token.ORBITAL:
            t[strike.by.tokens] = t[strike.by.tokens]._replace(orbital=strike.by.tokens.initial.orbital)
    return tuple(side for side in op.sides if side in harmed)


@step("FC-51")
def _scatter(t: Board, op: Operation, side: Side) -> None:
    """One roll caps what the round's strikes can take from each ground unit (FC-R25)."""
    if not doctrine.scatters(t, side):
        return
    op.rely_on(t, "FC-R25")
    percent = t.roll(_SCATTER[op.options.scatter], "FC-51", side.name, "{side} scatters", side=side)
    shares = [op.share(t[unit.condition].present, percent if unit.type in GROUND_TYPES else 100) for unit in side.units]
    t[side.exposed] = tuple(share.quarters for share in shares)
    for unit, share in zip(side.units, shares, strict=True):
        if t.listening and unit.type in GROUND_TYPES and unit.name in t[side.declared]:
            t.tell("FC-51", "{unit} can lose at most {share} FP", unit=unit, share=share)
    if op.scenario.order == Order.INVASION:
        stragglers = t.roll(_STRAGGLERS, "FC-51", side.name, "Stragglers")
        t[side.absent] = t[side.absent]._replace(scattered_next_round=stragglers)


@step("FC-50")
def _land(t: Board, op: Operation, strike: Strike) -> bool:
    """Whether it had any effect on the enemy."""
    by, token, use, target, *_ = strike
    side = op.side_of(by)
    if not _can_spend(t, by, token):
        doctrine.call_off(t, "FC-50", side, "{by} cannot spend its {token} token now", by=by, token=token)
        return False
    if target and not _can_be_struck(t, target, use):
        doctrine.call_off(
            t,
            "FC-50",
            side,
            "{by} keeps its {token} token: {target} is not there to be struck",
            by=by,
            token=token,
            target=target,
        )
        return False
    t[by.tokens] = t[by.tokens].less(token)
    declare(t, side, [by])
    declare(t, op.enemy_of(side), [target] if target else [])
    template = "{by} spends a token ({token}) for {use}" + (" on {target}" if target else "")
    t.tell("FC-50", template, by=by, token=token, use=use, target=target)
    on_ground = use in GROUND_USES or (target is not None and target.type in GROUND_TYPES)
    count_token(t, op, on_ground=on_ground, terrorism=use == Use.TERRORISM)
    if target is None:
        return _strike_the_hex(t, op, strike)
    if use == Use.SHIP:
        return _strike_ship(t, op, target)
    damage, astray = _strike_damage(t, side, use)
    victim = next((unit for unit in side.units if t[unit.condition].present), None) if astray else target
    return victim is not None and _blast(t, op, victim, damage) and not astray


@rule("FC-50")
def _strike_damage(t: Table, side: Side, use: Use) -> tuple[int, bool]:
    """The damage, and whether it falls on friends: the lowest roll is rolled again for them, and that roll stands."""
    dice = STRIKE_DICE[use]
    total = t.roll(Total(dice), "FC-50", side.name, "Damage")
    if astray := total == dice.number:
        total = t.roll(Total(dice), "FC-50", side.name, "Friendly fire")
    return total * QUARTERS, astray


@step("FC-50", "FC-51")
def _blast(t: Board, op: Operation, unit: Unit, damage: int, *, hull_first: bool = False) -> bool:
    """Damage that stops at the unit's FP, and is never repaired (FC-R24)."""
    side = op.side_of(unit)
    damage = min(damage, t[unit.condition].present)
    if exposed := t[side.exposed]:
        damage = min(damage, exposed[unit.place])
        t[side.exposed] = tuple(left - damage * (place == unit.place) for place, left in enumerate(exposed))
    declare(t, side, [unit])
    hurt(t, unit, damage, "FC-50", hull_first=hull_first)
    interdiction = t[op.interdiction]
    if interdiction and interdiction.includes(side.index, unit.place):
        t[op.interdiction] = interdiction._replace(margin=max(0, interdiction.margin - 4 * damage))
    record_damage(t, op, side, damage)
    return damage > 0


def _strike_ship(t: Board, op: Operation, ship: Unit) -> bool:
    if t.roll(_SHIP_SURVIVES, "FC-43", op.side_of(ship).name, "Survival of {ship}", ship=ship):
        return False
    _blast(t, op, ship, t[ship.condition].hull, hull_first=True)
    t[ship.condition] = t[ship.condition]._replace(hull=0, ship=Ship.WRECKED)
    return True


def _strike_the_hex(t: Board, op: Operation, strike: Strike) -> bool:
    seat, element = op.side_of(strike.by).name, str(strike.element or ANY_ELEMENT)
    match strike.use:
        case Use.SABOTAGE if (turns := sabotage(t, element, seat)) != 0:
            return ravage(t, op, lambda havoc: struck(havoc, element, turns))
        case Use.TERRORISM if roll_plain(t, Order.TERRORISM, seat, "Terrorism").terror:
            return ravage(t, op, lambda havoc: havoc._replace(terror=havoc.terror + 1))
        case Use.BIOSPHERE if damages_biosphere(t, seat):
            return ravage(t, op, lambda havoc: havoc._replace(biosphere_damaged=True))
        case Use.STATION:
            t.tell("FC-50", "The space station is destroyed")
            return ravage(t, op, lambda havoc: havoc._replace(station_destroyed=True))
        case Use.INFECT:
            t.tell("FC-50", "The hex is infected")
            return ravage(t, op, lambda havoc: havoc._replace(infected=True))
    return False


def ravage(t: Board, op: Operation, change: Callable[[Havoc], Havoc]) -> bool:
    if t.keeps(op.havoc):
        t[op.havoc] = change(t[op.havoc])
    return True
