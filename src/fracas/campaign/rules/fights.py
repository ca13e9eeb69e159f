"""Any operation between units on the map: who is listed for it, and what it leaves of them (FC-R111)."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from fracas.campaign.knowledge import sighting
from fracas.campaign.listing import hex_listing, unit_listing
from fracas.campaign.operations import Engagement, Outcome, conduct
from fracas.campaign.orders import Order
from fracas.campaign.pieces import Unit
from fracas.campaign.rules.havoc import ravage
from fracas.campaign.rules.vips import lose_vips
from fracas.campaign.rules.wrecks import settle_ship
from fracas.campaign.turn import Momentum, Turn, Waiting
from fracas.campaign.values import shown
from fracas.engine import Board
from fracas.rulesets.fan_council import state
from fracas.rulesets.fan_council.arithmetic import QUARTERS
from fracas.rulesets.fan_council.battle import FanCouncil
from fracas.rulesets.fan_council.missions import rally, shake
from fracas.rulesets.fan_council.roster import orbital_allowance, tokens_of
from fracas.rulesets.fan_council.scenario import MAX_UNITS, UnitModel
from fracas.rulesets.fan_council.state import Absent, Atrocities, Initiative, Ship, Side
from fracas.rulesets.fan_council.terms import FIGHTS, ORBITAL_TOKENS, Quality, Token, UnitType
from fracas.rulesets.fan_council.terms import Order as Operation
from fracas.rulesets.fan_council.terms import Outcome as Ending

#: The defender of a hex that no faction holds.
NOBODY = "local resistance"
UNMARKED = "unmarked force"

_SIDE_ORDERS = (
    "commit", "retreat_below", "surrender_below", "on_twelve", "on_intercept", "prisoners", "scatter",
    "target_jumpships",
)  # fmt: skip


@dataclass
class Party:
    """One side: the faction that commands it, and its units in loss order, each with any fields of its own."""

    faction: str
    units: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: The rows whose options are its standing orders.
    orders: list[Order] = field(default_factory=list)
    #: Defenders that are not on the map, as a scenario lists them.
    extras: dict[str, dict[str, Any]] = field(default_factory=dict)

    def side(self, t: Turn) -> str:
        """Its name in the thread, which disinformation can hide (FC-119)."""
        return UNMARKED if self.units and t.disguised.issuperset(self.units) else self.faction

    def factions(self, t: Turn) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.faction, *(t.world.units[name].faction for name in self.units))))

    def standing_orders(self) -> dict[str, Any]:
        options = {key: value for order in reversed(self.orders) for key, value in order.options.items()}
        return {
            key: shown(value) if isinstance(value, Fraction) else value
            for key, value in options.items()
            if key in _SIDE_ORDERS
        }


def fight(t: Turn, scope: str, order: Operation, where: str, parties: tuple[Party, Party], **fields: Any) -> Outcome:
    """Fight it, and write its losses, spoils and havoc into the world. `fields` go into its scenario."""
    for party in parties:
        party.units = dict(list(party.units.items())[: MAX_UNITS // 2 - len(party.extras)])
    names = [name for party in parties for name in party.units]
    sides = parties[0].side(t), parties[1].faction
    engagement = Engagement(
        scope,
        _scenario(t, order, where, parties, sides) | fields,
        seats={side: party.factions(t) for side, party in zip(sides, parties, strict=True)},
        title=f"{order.caption} at {t.world.label(where)}: {sides[0]} against {sides[1]}",
        negotiable=order in FIGHTS and all(party.units for party in parties),
        walkover=not parties[1].units and order != Operation.PIRATE_BASE,
        play=lambda board, battle: _with_momentum(t, where, parties, board, battle),
    )
    try:
        if t.engaged.intersection(names):
            raise Waiting
        outcome = conduct(t, engagement)
    except Waiting:
        t.engaged.update(names)
        raise
    _settle(t, scope, where, parties, outcome)
    return outcome


def _scenario(
    t: Turn, order: Operation, where: str, parties: tuple[Party, Party], sides: tuple[str, str]
) -> dict[str, Any]:
    units: dict[str, Any] = {}
    for side, party in zip(sides, parties, strict=True):
        for name, more in party.units.items():
            faction = t.world.units[name].faction
            allied = faction != party.faction and side != UNMARKED
            units[name] = _listing(t, name, side) | more | ({"faction": faction} if allied else {})
        units |= {name: {"side": side} | listing for name, listing in party.extras.items()}
    return {
        "order": order.value,
        "attacker": sides[0],
        "defender": sides[1],
        "hex": hex_listing(t.world.at(where), t.world.label(where), parties[1].faction),
        "units": units,
        "sides": {side: party.standing_orders() for side, party in zip(sides, parties, strict=True)},
    }


def _listing(t: Turn, name: str, side: str) -> dict[str, Any]:
    listing = unit_listing(t.world.units[name], side)
    if name in t.orbitals_left:
        left = min(orbital_allowance(UnitModel(**listing))[Token.ORBITAL_LIMITED], t.orbitals_left[name])
        listing["tokens"] = listing.get("tokens", {}) | {Token.ORBITAL_LIMITED.value: left}
    return listing


def tokens_held(t: Turn, name: str, token: Token) -> int:
    return tokens_of(UnitModel(**_listing(t, name, NOBODY))).of(token)


def _with_momentum(t: Turn, where: str, parties: tuple[Party, Party], board: Board, battle: FanCouncil) -> None:
    """What an earlier fight in the hex did for the rest of the turn holds in this one (FC-114)."""
    op = battle.op
    for side, party in zip(op.sides, parties, strict=True):
        if momentum := t.momentum.get((where, party.faction)):
            board[side.edge] = board[side.modifier] = momentum.modifier
            board[side.initiative], board[side.absent] = Initiative(momentum.initiative), momentum.absent
            if momentum.leaderless:
                shake(board, op, side)
    battle.fight(board)
    for side in op.sides:
        rally(board, op, side)


def _settle(t: Turn, scope: str, where: str, parties: tuple[Party, Party], outcome: Outcome) -> None:
    op, world = outcome.op, t.world
    t.roll_for(scope + "/aftermath")
    what = f"{op.scenario.order.caption} at {where}"
    agents = [world.units[name].recipes for party in parties for name in party.units if _spent_an_agent(outcome, name)]
    recipe = next((recipes[0] for recipes in agents if recipes), None)
    witnesses = [faction for party in parties for faction in party.factions(t)]
    for side, party, enemy in zip(op.sides, parties, parties[::-1], strict=True):
        for piece in side.roster:
            if piece.name in party.units:
                _settle_unit(t, outcome, piece, enemy.faction, where, what)
                if piece.name in outcome.of(side.declared) and not outcome.is_unseen:
                    _disclose(t, piece.name, where, witnesses, outcome.of(op.rounds_fought) > 0)
        spoils = Fraction(outcome.of(side.salvage) + outcome.of(side.equipment), QUARTERS)
        t.books.bank(party.faction, spoils, "FC-R111", f"Salvage and captured equipment: {what}")
        lose_vips(
            t, scope, where, party.faction, enemy.faction, outcome.of(side.vips_lost), outcome.of(side.vips_captured)
        )
        _carry_on(t.momentum.setdefault((where, party.faction), Momentum()), outcome, side)
    count_toll(t, where, outcome, witnesses)
    ravage(t, where, outcome.of(op.havoc), recipe)


def _spent_an_agent(outcome: Outcome, name: str) -> bool:
    pieces = (piece for side in outcome.op.sides for piece in side.roster if piece.name == name)
    return any(outcome.of(piece.tokens).biological < piece.tokens.initial.biological for piece in pieces)


def count_toll(t: Turn, where: str, outcome: Outcome, witnesses: list[str]) -> None:
    op, toll = outcome.op, t.toll(where)
    before, now = toll.atrocities, outcome.of(op.atrocities)
    toll.damage += sum(outcome.of(side.damage) for side in op.sides)
    toll.bloodbath |= outcome.of(op.bloodbath)
    toll.atrocities = Atrocities(
        before.tokens + now.tokens, before.on_ground + now.on_ground, before.terrorism or now.terrorism
    )
    toll.factions.update(witnesses)


def _carry_on(momentum: Momentum, outcome: Outcome, side: Side) -> None:
    momentum.modifier, momentum.initiative = outcome.of(side.modifier), outcome.of(side.initiative).bonus
    for mission in (mission for mission in outcome.op.missions if mission.enemy is side):
        report = outcome.of(mission.report)
        if mission.order == Operation.DESTROY_SUPPLIES:
            momentum.absent = Absent(this_turn=min(100, momentum.absent.this_turn + report.disabled_percent))
        momentum.leaderless |= mission.order == Operation.HEADHUNTING and report.outcome == Ending.SUCCESS


def _disclose(t: Turn, name: str, where: str, witnesses: list[str], fought: bool) -> None:
    """A unit that takes part is declared in full (FC-1), to the thread and so in time to all (FC-127)."""
    unit = t.world.units[name]
    t.posted[name] = seen = sighting(t.number, unit, where, disguised=name in t.disguised)
    for faction in witnesses:
        if faction != unit.faction and faction in t.world.factions:
            t.world.factions[faction].sightings[name] = seen
    if fought:
        unit.fought_in = t.number


def _settle_unit(t: Turn, outcome: Outcome, piece: state.Unit, enemy: str, where: str, what: str) -> None:
    name, unit, condition = piece.name, t.world.units[piece.name], outcome.of(piece.condition)
    before = unit.model_copy()
    _spend_tokens(t, outcome, piece, unit, what)
    t.books.set_fp(name, Fraction(condition.quarters, QUARTERS), "FC-R111", what)
    unit.quality = Quality.REGULAR if unit.is_team and condition.quality == Quality.GREEN else condition.quality
    if piece.listed.marines:
        unit.marines = Fraction(outcome.of(piece.marines), QUARTERS)
    if outcome.of(piece.surrendered) and enemy in t.world.factions:
        for token, number in list(unit.tokens.items()):
            for _ in range(number):
                t.books.pass_token(name, t.books.stockpile(enemy, where), token, "FC-115", "surrendered")
    if condition.ship != Ship.NONE:
        settle_ship(t, name, before, outcome, piece, enemy, where)
    lasts = condition.ship == Ship.AFLOAT or (unit.type == UnitType.STOCKPILE and unit.tokens)
    if not unit.fp and not lasts:
        t.books.destroy(name, "FC-R111", what)


def _spend_tokens(t: Turn, outcome: Outcome, piece: state.Unit, unit: Unit, what: str) -> None:
    held, left = piece.tokens.initial, outcome.of(piece.tokens)
    for token in list(unit.tokens):
        if token not in ORBITAL_TOKENS and left.of(token) < held.of(token):
            t.books.add_tokens(piece.name, token, left.of(token) - held.of(token), "FC-115", f"spent in the {what}")
    # Limited orbital tokens come back only when the turn ends (FC-115).
    if left.orbital_limited < held.orbital_limited:
        t.orbitals_left[piece.name] = left.orbital_limited
