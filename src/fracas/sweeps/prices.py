"""What fitted prices come to."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from fracas.analysis.intervals import Estimate
from fracas.engine import Note, Sheet
from fracas.engine.wording import counted
from fracas.reports import Document, Item, charts
from fracas.reports.document import Chart
from fracas.sweeps.results import Study, columns

_MOST_REASONS = 3


@dataclass(frozen=True)
class Price:
    #: "unit", "weapon" or "trait".
    kind: str
    name: str
    #: A unit's takes in all that it carries. None if too few legal forces differed in it.
    worth: Estimate | None
    #: As printed.
    cost: float | None


@dataclass(frozen=True)
class Check:
    """How the prices did on pairings of forces that they were not fitted on."""

    pairings: int
    #: The mean gap between a pairing's score and the forecast of it. The luck of its battles is part of that.
    miss: float
    #: The score of the dearer force: by fitted worth, by printed cost if every unit has one, and by counting pieces.
    by_worth: Estimate
    by_cost: Estimate | None
    by_number: Estimate


@dataclass(frozen=True, kw_only=True)
class Prices(Study):
    prices: tuple[Price, ...]
    #: How many pairs of forces they were fitted on, and each one's battles from each side. None if those were exact.
    pairings: int
    trials: int | None
    #: None if too few different forces can be made.
    check: Check | None
    #: Why pairings were left out, and how many were.
    illegal: Mapping[str, int]

    def verdict(self, price: Price) -> str | None:
        """Whether it is "too cheap" or "too dear", allowing for how many things were priced."""
        if price.worth is None or price.cost is None:
            return None
        gap = price.worth - Estimate(price.cost, price.cost, price.cost, False)
        is_clear = abs(gap.value) > 1e-9 and gap.is_clear(among=sum(each.cost is not None for each in self.prices))
        return None if not is_clear else "too cheap" if gap.value > 0 else "too dear"

    def to_dict(self) -> dict[str, Any]:
        """What `fracas points --json` prints."""
        return {
            "ruleset": self.ruleset,
            "seed": self.seed,
            "pairings": self.pairings,
            "trials": self.trials,
            "prices": [asdict(price) | {"verdict": self.verdict(price)} for price in self.prices],
            "check": asdict(self.check) if self.check else None,
            "illegal": dict(self.illegal),
        }

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each unit, weapon and trait."""
        return [
            {"kind": each.kind, "name": each.name, **columns("worth", each.worth)}
            | {"cost": each.cost, "verdict": self.verdict(each)}
            for each in self.prices
        ]

    def _charts(self) -> list[Chart]:
        fitted = [(price.name, price.worth.value, price.cost) for price in self.prices if price.worth]
        gaps = {name: worth - cost for name, worth, cost in fitted if cost is not None}
        drawn = ("Worth", {name: worth for name, worth, _ in fitted}), ("Worth less printed cost", gaps)
        return [charts.shifts(title, amounts, is_chance=False) for title, amounts in drawn if amounts]

    def _answer(self) -> str:
        if not any(price.cost for price in self.prices):
            return "No costs are given, so the average unit is worth 100."
        named = {
            verdict: ", ".join(price.name for price in self.prices if self.verdict(price) == verdict)
            for verdict in ("too cheap", "too dear")
        }
        found = " ".join(f"{verdict.capitalize()}: {names}." for verdict, names in named.items() if names)
        return found or "No printed cost is clearly wrong in these battles."

    def _checked(self) -> list[Item]:
        if not (check := self.check):
            return [Note("Too few different forces can be made to check these prices on others.")]
        ways = ("Fitted worth", check.by_worth), ("Printed cost", check.by_cost), ("Counting pieces", check.by_number)
        rows = tuple((way, str(score)) for way, score in ways if score)
        return [
            Sheet(f"Checked on {check.pairings} pairings of other forces", ("By", "The dearer force scores"), rows),
            Note(f"The prices forecast those pairings' scores to within {check.miss:.0%} on average, luck included."),
        ]

    def _document(self) -> Document:
        rows = tuple(
            (
                price.name,
                price.kind,
                str(price.worth or "too seldom legal to tell"),
                "" if price.cost is None else f"{price.cost:g}",
                self.verdict(price) or "",
            )
            for price in self.prices
        )
        table = Sheet("", ("Name", "Kind", "Worth", "Cost", "Verdict"), rows)
        items: list[Item] = [Note(self._answer()), table, *self._charts(), *self._checked()]
        if self.illegal:
            reasons = tuple((str(count), why) for why, count in list(self.illegal.items())[:_MOST_REASONS])
            items.append(Sheet(f"{sum(self.illegal.values())} illegal pairings, left out", ("Times", "Why"), reasons))
        battles = f"{counted(self.trials, 'battle')} from each side" if self.trials else "exact odds"
        method = f"Fitted on {self.pairings:,} pairings with {battles} (seed {self.seed}), with 95% intervals."
        return Document(self.title, method, items)
