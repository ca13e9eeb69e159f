"""The facts that every battle has besides its own, worked out from those by the rule set's stakes."""

from collections.abc import Collection, Iterable

from fracas.engine import Formula, Stake, Stakes
from fracas.engine.expressions import NOBODY
from fracas.engine.stakes import Values

RESULT = "result"


def derived_facts(stakes: Stakes, known: Collection[str]) -> dict[str, Formula]:
    """A seat's totals count only what it may know of."""
    if "winner" not in known:
        return {}
    counted = counted_stakes(stakes, known)
    derived = {RESULT: _result(stakes, known)}
    for side in stakes.sides:
        derived[f"worth_lost.{side}"] = _total((stake, 1) for stake in counted if stake.is_piece and stake.side == side)
        derived[f"advantage.{side}"] = _total((stake, -1 if stake.side == side else 1) for stake in counted)
        if set((cause := _cause(stakes, side, derived[RESULT])).names) <= set(known):
            derived[cause_of(side)] = cause
    return derived


def counted_stakes(stakes: Stakes, known: Collection[str]) -> list[Stake]:
    return [stake for stake in stakes.valued if stake.worth and stake.fact in known]


def cause_of(side: str) -> str:
    """The fact that says why a side did not win. It is `none` where the side did."""
    return f"cause.{side}"


def _result(stakes: Stakes, known: Collection[str]) -> Formula:
    ending = stakes.no_winner()
    names = "winner", *(name for name in ending.names if name in known)
    return Formula(names, lambda values: ending.work(values) if values["winner"] == NOBODY else values["winner"])


def _cause(stakes: Stakes, side: str, result: Formula) -> Formula:
    defeat = stakes.defeat(side)

    def cause(values: Values) -> str:
        return NOBODY if values["winner"] == side else str(defeat.work(values) or result.work(values))

    return Formula(tuple(dict.fromkeys((*result.names, *defeat.names))), cause)


def _total(signed: Iterable[tuple[Stake, int]]) -> Formula:
    terms = list(signed)
    return Formula(
        tuple(dict.fromkeys(stake.fact for stake, _ in terms)),
        lambda values: sum(sign * stake.worth * stake.lost(values[stake.fact]) for stake, sign in terms),
    )
