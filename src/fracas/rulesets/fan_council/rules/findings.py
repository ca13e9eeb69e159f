"""A roll on a mission's own table, and what its row gives."""

from dataclasses import dataclass
from typing import Any

from fracas.engine import Dice, Roll, Table, itemised, total_of
from fracas.engine.dice import Faces, Modifier, as_total
from fracas.rulesets.fan_council.rules.state import Report
from fracas.rulesets.fan_council.rules.tables import MISSIONS, TWO_D6, Finding, roll_amount
from fracas.rulesets.fan_council.rules.terms import Conclusion, Order

HIGHEST_LOW_ROLL = 4
#: The readings of a natural 2, and of a natural 3 or 4, where those override the table (FC-54, FC-R27).
BLOWN, BUNGLED = -2, -1


@dataclass(frozen=True)
class MissionRoll(Roll[int]):
    """Reads as the lowest total of the best row reached, or 0 below them all."""

    modifiers: tuple[Modifier, ...]
    rows: tuple[tuple[int, str], ...]
    low_rolls_fail: bool = True

    def read(self, faces: Faces) -> int:
        if self.low_rolls_fail and sum(faces) <= HIGHEST_LOW_ROLL:
            return BLOWN if sum(faces) <= 2 else BUNGLED
        return max((lowest for lowest, _ in self.rows if lowest <= sum(faces) + total_of(self.modifiers)), default=0)

    def condense(self, faces: Faces) -> Faces:
        return as_total(faces)

    def show(self, faces: Faces) -> str:
        reading = self.read(faces)
        row = dict(self.rows).get(reading, "failure")
        result = f"a natural {sum(faces)}, which no bonus saves" if reading < 0 else row
        return (
            f"{'+'.join(map(str, faces))}{itemised(self.modifiers)} = {sum(faces) + total_of(self.modifiers)}: {result}"
        )


def captions(order: Order) -> tuple[tuple[int, str], ...]:
    return tuple((lowest, finding.text) for lowest, finding in MISSIONS[order].rows.items())


def collect(t: Table, report: Report, rule: str, finding: Finding, seat: str | None) -> Report:
    """Add a row's yield to a report, rolling its dice."""
    amount = finding.amount
    if finding.dice:
        what = finding.fact.replace("_", " ").capitalize().replace("fp", "FP")
        amount += roll_amount(t, Dice(finding.dice), rule, seat, what, "yield")
    yields: dict[str, Any] = {finding.fact: getattr(report, finding.fact) + amount} if finding.fact else {}
    return report._replace(terror=finding.terror, **yields)


def roll_plain(t: Table, order: Order, seat: str | None, what: str, *modifiers: Modifier, rule: str = "") -> Report:
    """The mission of a token or a plague, which has no team to lose (FC-R24)."""
    table, roll = MISSIONS[order], MissionRoll(TWO_D6, modifiers, captions(order), low_rolls_fail=False)
    if not (row := t.roll(roll, rule or table.rule, seat, "{what}", what=what)):
        return Report(Conclusion.FAILURE)
    return collect(t, Report(Conclusion.SUCCESS, row=row), table.rule, table.rows[row], seat)
