"""How traits and house rules reach an operation (FC-R37). `rules-effects.toml` lists what they can name."""

from collections.abc import Iterator, Mapping

from fracas.engine import EVERYONE, Audience, Board, Carrier, EffectHooks, Position, only
from fracas.rulesets.fan_council.rules.arithmetic import QUARTERS, fp
from fracas.rulesets.fan_council.rules.forces import who_knows
from fracas.rulesets.fan_council.rules.horrors import count_token
from fracas.rulesets.fan_council.rules.losses import hurt, regrade, weaken_interdiction, withdraw_from_line
from fracas.rulesets.fan_council.rules.state import Mission, Operation, Side, Terrain, Unit
from fracas.rulesets.fan_council.rules.tables import MISSIONS
from fracas.rulesets.fan_council.rules.terms import GROUND_TYPES, Token
from fracas.rulesets.fan_council.rules.tokens import can_spend

Bearer = Unit | Side | Mission | Terrain


class OperationHooks(EffectHooks):
    acts_in_groups = True

    def __init__(self, op: Operation) -> None:
        self._op = op

    def carriers(self) -> list[Carrier]:
        op = self._op
        return [op.terrain, *op.sides, *op.attacker.roster, *op.defender.roster, *op.missions]

    def _side_of(self, bearer: Bearer) -> Side | None:
        return next((side for side in self._op.sides if side.name == bearer.effects.side), None)

    def readings(self, carrier: Bearer) -> Mapping[str, object]:
        op, side = self._op, self._side_of(carrier)
        if not side:
            return {"operation": op.scenario.order}
        units = (carrier,) if isinstance(carrier, Unit) else side.units
        troops = tuple(unit for unit in side.units if unit.type in GROUND_TYPES)
        return {
            "operation": op.scenario.order,
            "role": "attacker" if side is op.attacker else "defender",
            "fighting_fp": lambda p: _in_the_line(p, side, units),
            "on_ground": lambda p: _in_the_line(p, side, troops) > 0,
        }

    def is_present(self, p: Position, piece: Bearer) -> bool:
        return isinstance(piece, Unit) and p[piece.condition].present > 0

    def places_of(self, p: Position, piece: Bearer) -> Iterator[Carrier]:
        yield from filter(None, (self._side_of(piece), self._op.terrain))

    def audience(self, p: Position, carrier: Bearer) -> Audience:
        op = self._op
        if isinstance(carrier, Unit):
            return who_knows(p, op, carrier)
        is_secret = isinstance(carrier, Mission) or (carrier is op.attacker and op.scenario.order in MISSIONS)
        return only(str(carrier.effects.side)) if is_secret else EVERYONE

    def _payer(self, p: Position, piece: Bearer, token: Token, amount: int) -> Unit | None:
        """A unit pays for itself. For a side or a team, the first of the side's units that can."""
        side = self._side_of(piece)
        units = (piece,) if isinstance(piece, Unit) else side.roster if side else ()
        return next((unit for unit in units if p[unit.tokens].of(token) >= amount and can_spend(p, unit, token)), None)

    def can_pay(self, p: Position, piece: Bearer, cost: str, amount: int) -> bool:
        return self._payer(p, piece, Token(cost), amount) is not None

    def pay(self, t: Board, piece: Bearer, cost: str, amount: int) -> None:
        if payer := self._payer(t, piece, token := Token(cost), amount):
            for _ in range(amount):
                t[payer.tokens] = t[payer.tokens].less(token)
                count_token(t, self._op)

    def inflict(self, t: Board, piece: Unit, harm: str, amount: int) -> None:
        op, side, before = self._op, self._op.side_of(piece), t[piece.condition].present
        with t.heard_by(lambda: who_knows(t, op, piece)):
            if harm == "quality":
                regrade(t, op, piece, -amount, "FC-R37")
            elif lost := min(before, amount * QUARTERS):
                hurt(t, piece, lost, "FC-R37")
                weaken_interdiction(t, op, piece, lost)
        if t[side.fighting.line]:
            withdraw_from_line(t, side, piece, max(0, before - t[piece.condition].present))


def _in_the_line(p: Position, side: Side, units: tuple[Unit, ...]) -> float:
    line = p[side.fighting.line]
    return fp(sum(line[unit.place] for unit in units) if line else 0)
