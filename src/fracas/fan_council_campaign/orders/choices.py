"""What a faction may write in one cell of its sheet.

A value is offered if the row's other blanks could then be filled in legally. The sheet's own checks are the judge, so
an offer tells the faction no more than a refusal would.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from fracas.fan_council_campaign.orders.cells import OPTION_WORDS, OPTIONS
from fracas.fan_council_campaign.orders.checks.marches import FARTHEST_SUGGESTED
from fracas.fan_council_campaign.orders.draft import Draft
from fracas.fan_council_campaign.orders.forms import BUILD_FIELDS, FIELDS, FORMS, Target
from fracas.fan_council_campaign.orders.order import (
    ATTACKS,
    KINDS,
    KINDS_BY_NAME,
    REGROUPING,
    REPEAT,
    WORLD,
    BioProject,
    Command,
    Kind,
    Mode,
    Operation,
    kind_in,
    spoken,
)
from fracas.fan_council_campaign.orders.review import Review, review_sheet
from fracas.fan_council_campaign.world import knowledge
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import HPGS, Feature, Passage, RecipeRule
from fracas.fan_council_campaign.world.values import shown
from fracas.files.sheets import Record
from fracas.files.text import squashed
from fracas.names import meant
from fracas.rulesets.fan_council.rules.missions import MOST_BONUS
from fracas.rulesets.fan_council.rules.terms import Element, Movement, Token, caption

Cells = Mapping[str, str]

MOST_CHOICES = 100
#: When so many rows have been tried for one value, or for all, a value is given the benefit of the doubt.
_TRIES_FOR_ONE, _TRIES_FOR_ALL = 200, 4_000
_MOST_ROWS_BESIDE = 12
#: An operation that breaks one of these might be legal against another target.
_RULES_OF_THE_TARGET = ("FC-25", "FC-76", "FC-113", "FC-114")
#: It stands for an enemy whose name is taken on trust.
_ANYBODY = "some enemy"

#: The cells that a choice in each column takes as settled.
_SETTLED = {"unit": ("order",), "order": ("unit",), "target": ("unit", "order", "item", "movement")}
_USUALLY_SETTLED = "unit", "order", "target", "path", "item"

_ITEMS: Mapping[Kind, Iterable[str]] = {
    Command.BUILD: BUILD_FIELDS,
    **dict.fromkeys((Operation.DESTROY_RESOURCES_RAID, Operation.SABOTAGE_HEX_ELEMENT), Element),
    Operation.TRIAL: (WORLD, "rp"),
    Command.REQUEST_HPG: HPGS,
    Command.PASSAGE: Passage,
    **dict.fromkeys((BioProject.ENHANCED_SPREAD, BioProject.ENHANCED_STRENGTH), ("bonus", "penalty")),
    BioProject.DEVELOP_RULE: RecipeRule,
    BioProject.DEVELOP_FEATURE: Feature,
}
_AT_ITS_OWN = (Command.MERGE, Command.TRANSFER_TOKEN, Operation.DISSEMINATE_DOMESTIC_DISINFORMATION)
_AT_A_KNOWN_VIP = (Operation.PROTECT_VIP, Command.RELEASE)


class Choice(NamedTuple):
    value: str
    #: What it is and, once the row is whole, what the row costs.
    note: str = ""
    #: For a hex that a unit must go to, a way there.
    path: str | None = None

    def written(self, cells: Cells, column: str) -> Cells:
        return {**cells, column: self.value} | ({} if self.path is None else {"path": self.path})


def columns_by_order() -> dict[str, dict[str, str]]:
    """The columns that each order reads, with what goes in each. Names are squashed, and a Build's has its item too."""

    def described(kind: Kind, left_out: Iterable[str] = ()) -> dict[str, str]:
        form = FORMS[kind]
        named = form.target not in (None, Target.ITEM, Target.SECOND_HEX)
        targets = ["hex"] * form.takes("hex") + [str(form.target).replace("vip", "VIP")] * named
        hints = {"target": f"a {' or a '.join(targets)}", "path": "hexes entered"}
        return {column: hints.get(column, "") for column in form.columns if column not in left_out} | {"options": ""}

    some = {FIELDS.get(field, "options") for fields in BUILD_FIELDS.values() for field in fields}
    builds = {
        squashed(f"build {item}"): described(Command.BUILD, some - {FIELDS.get(field, "options") for field in fields})
        for item, fields in BUILD_FIELDS.items()
    }
    return {name: described(kind) for name, kind in KINDS_BY_NAME.items()} | builds


def choices(world: World, faction: str, rows: Sequence[Record], cells: Cells, column: str) -> list[Choice]:
    """For a row with these cells, beside the other `rows`. Those that hold what is typed in the cell, if any do."""
    chooser = _Chooser(world, faction, rows)
    settled = {key: cells[key] for key in _SETTLED.get(column, _USUALLY_SETTLED) if key != column and cells.get(key)}
    candidates = list(chooser.candidates(settled, column))
    typed = squashed(cells.get(column, "")) if column not in ("options", "path") else ""
    if typed and all(squashed(each.value) != typed for each in candidates):
        candidates = [each for each in candidates if typed in squashed(each.value + each.note)]
    return list(islice(filter(None, (chooser.offer(settled, column, each) for each in candidates)), MOST_CHOICES))


class _Chooser:
    def __init__(self, world: World, faction: str, rows: Sequence[Record]) -> None:
        self._world, self._faction, self._rows = world, faction, [(row, kind_in(row.fields)) for row in rows]
        self._units = world.units_of(faction)
        self._draft = Draft(world, faction, self._units)
        self._chart = knowledge.chart(world, faction)
        self._number = max((row.number for row in rows), default=0) + 1
        self._tries = self._most_tries = 0
        self._places: dict[str, list[Choice]] = {}
        self._others = review_sheet(world, faction, list(rows), self._units, rehearse=False)
        mp, rp = self._others.spent
        self._mp_left, self._rp_left = self._others.mp_pool - mp, self._draft.faction.rp - rp
        #: Rows, without their places, that the operation's own rules refuse wherever it is.
        self._hopeless: list[Cells] = []

    def offer(self, settled: Cells, column: str, choice: Choice) -> Choice | None:
        if choice.value.endswith("=") or self._tries >= _TRIES_FOR_ALL:
            return choice
        cells, self._most_tries = choice.written(settled, column), self._tries + _TRIES_FOR_ONE
        if not self._can_stand(cells, review := self._review(cells)):
            return None
        prices = zip(review.spent, ("MP", "RP"), strict=True)
        notes = [choice.note, *(f"{shown(amount)} {unit}" for amount, unit in prices if amount)]
        return choice._replace(note=", ".join(filter(None, notes)))

    def _review(self, cells: Cells, *, rehearse: bool = False) -> Review:
        """Of this row, beside those that may bear on it: by regrouping, by its unit, hex or order, or by a PF."""
        kind, unit = kind_in(cells), cells.get("unit")
        near = [row for row, its in self._rows if its in REGROUPING or (unit and row.fields.get("unit") == unit)]
        rivals = {order.row for order in self._others.orders if order.hex == cells.get("target") or order.facility}
        alike = [row for row, its in self._rows if (its == kind or row.number in rivals) and row not in near]
        row = Record(self._number, {key: text for key, text in cells.items() if text})
        rows = [*near, *alike[-_MOST_ROWS_BESIDE:], row]
        self._tries += 1
        orders, faults, pool = review_sheet(self._world, self._faction, rows, self._units, rehearse=rehearse)
        # Of two rows that claim one unit, it may be the other that is refused.
        its_rows = {self._number, *(order.row for order in self._others.orders if order.unit == unit)}
        faults = [f for f in faults if f.line == self._number or (f.line in its_rows and f.field == ("unit",))]
        return Review([order for order in orders if order.row == self._number], faults, pool)

    def _faulty_column(self, review: Review) -> str:
        if review.faults:
            return str(review.faults[0].field[0])
        mp, rp = review.spent
        return "path" if mp and mp > self._mp_left else "order" if rp and rp > self._rp_left else ""

    def _can_stand(self, cells: Cells, review: Review) -> bool:
        if not (kind := kind_in(cells)) or self._tries > self._most_tries:
            return True
        may_go_elsewhere = FORMS[kind].takes("hex") and "target" not in cells
        if column := self._faulty_column(review):
            is_of_the_place = column == "path" or (column == "item" and column in cells)
        else:  # Only a row that is otherwise legal is worth a rehearsal.
            is_of_the_place = bool(column := self._faulty_column(review := self._review(cells, rehearse=True)))
            if column == "order" and review.faults[0].rule not in _RULES_OF_THE_TARGET:
                self._hopeless.append(_placeless(cells))
                return False
        column = "target" if is_of_the_place and may_go_elsewhere else column
        if not column or column in cells:
            return not column
        if not _has_a_list(kind, column):
            return "unit" not in cells or self._faulty_column(self._review({"target": _ANYBODY, **cells})) != "unit"
        rows = (each.written(cells, column) for each in self.candidates(cells, column))
        return any(self._can_stand(row, self._review(row)) for row in rows if _placeless(row) not in self._hopeless)

    def candidates(self, cells: Cells, column: str) -> Iterator[Choice]:
        kind, unit = kind_in(cells), self._draft.own_unit(cells.get("unit", ""))
        if column == "order":
            yield from (Choice(caption(each)) for each in KINDS if "unit" not in cells or FORMS[each].takes("unit"))
        elif column == "unit" and (not kind or FORMS[kind].takes("unit")):
            yield from self._own_units()
        elif not kind or column not in (*FORMS[kind].columns, "options"):
            return
        elif column == "target":
            yield from self._targets(kind, unit, cells.get("item", ""))
        elif column == "path":
            ways = (each.path for each in self._hexes(unit) if each.value == cells.get("target"))
            yield from map(Choice, filter(None, ways))
        else:
            yield from (Choice(str(word)) for word in self._words(kind, unit, column))

    def _own_units(self) -> Iterator[Choice]:
        for name, unit in self._units.items():
            yield Choice(name, f"{shown(unit.fp)} FP {unit.type} at {unit.hex}")
        splits = (row.fields for row, kind in self._rows if kind == Command.SPLIT)
        yield from (Choice(cells["name"], "split off") for cells in splits if "name" in cells)

    def _targets(self, kind: Kind, unit: str | None, item: str) -> Iterator[Choice]:
        form, world = FORMS[kind], self._world
        if form.target == Target.FACTION:
            yield from map(Choice, [*self._draft.others, *["all"] * (kind == Command.PASSAGE)])
        elif form.target == Target.VIP:
            yield from (Choice(name) for name, vip in world.vips.items() if self._faction in (vip.faction, vip.held_by))
        elif kind in _AT_ITS_OWN:
            yield from self._own_units()
        elif form.target == Target.UNIT and kind != Command.SALVAGE:
            seen = knowledge.sightings(world, self._faction).items()
            yield from (Choice(name, f"seen in turn {last.turn}") for name, last in seen if last.fp != 0)
        if form.target == Target.SECOND_HEX and unit:
            yield from map(Choice, world.grid.ring(self._units[unit].hex))
        elif form.takes("hex"):
            hexes = self._hexes(unit if form.takes("path") else None)
            if kind == Operation.DESTROY_RESOURCES_RAID and (element := meant(item, Element)):
                hexes = [hex for hex in hexes if element in self._draft.map(hex.value).facilities]
            yield from sorted(hexes, key=lambda hex: kind in ATTACKS and hex.value in self._draft.territory)

    def _hexes(self, unit: str | None) -> list[Choice]:
        """Those nearest to the unit first or, with none, the faction's own."""
        if (start := self._units[unit].hex if unit else "") not in self._places:
            self._places[start] = list(self._hexes_from(start))
        return self._places[start][: 1 if unit and self._units[unit].moves == Movement.STATIC else None]

    def _hexes_from(self, start: str) -> Iterator[Choice]:
        grid, routes = self._world.grid, self._draft.routes

        def described(name: str) -> str:
            place = self._chart.get(name)
            return ", ".join(filter(None, (place.name, place.owner))) if place else ""

        if not start:
            names = sorted(self._chart, key=lambda name: self._chart[name].owner != self._faction)
            yield from (Choice(name, described(name)) for name in names)
            return
        gaps = ((grid.distance(start, name), name) for name in {*self._chart, *grid.ring(start), start})
        for _, name in sorted(pair for pair in gaps if pair[0] <= FARTHEST_SUGGESTED):
            yield Choice(name, described(name), " ".join(routes.flight_plan(self._faction, start, name)))

    def _words(self, kind: Kind, unit: str | None, column: str) -> Iterable[object]:
        if column == "item":
            return self._items(kind, unit)
        if column == "options":
            return (text for option in (*FORMS[kind].options, REPEAT) for text in _spellings(option))
        lists: dict[str, Iterable[object]] = {"movement": Mode, "against": self._draft.others}
        return range(1, MOST_BONUS + 1) if column == "bonus" else lists.get(column, ())

    def _items(self, kind: Kind, unit: str | None) -> Iterable[str]:
        if kind in (Operation.TOKEN_STRIKE, Command.TRANSFER_TOKEN):
            return [token for token, number in self._units[unit].tokens.items() if number] if unit else Token
        if kind in (BioProject.DEVELOP_CURE, BioProject.MANUFACTURE_BW_TOKEN):
            return self._world.recipes_of(self._faction)
        if kind == Command.WAIVE_PENALTY:
            return [self._faction, *self._draft.others]
        return self._draft.faction.research if kind == Command.RESEARCH else _ITEMS.get(kind, ())


def _placeless(cells: Cells) -> Cells:
    return {column: text for column, text in cells.items() if column not in ("target", "path")}


def _has_a_list(kind: Kind, column: str) -> bool:
    """Whether the candidates are all that there is. A faction may name an enemy that it has never seen."""
    if column == "target":
        is_any_name = FORMS[kind].target in (Target.UNIT, Target.VIP, Target.SUBJECT)
        return not is_any_name or kind in (*_AT_ITS_OWN, *_AT_A_KNOWN_VIP)
    return column == "unit" or (column == "item" and kind not in (Command.RESEARCH, Operation.TRIAL))


def _spellings(option: str) -> list[str]:
    """One that ends in `=` is for the author to finish."""
    if option in OPTION_WORDS:
        return [f"{spoken(option)}={word}" for word in OPTION_WORDS[option]]
    return [spoken(option) + "=" * bool(OPTIONS.get(option))]
