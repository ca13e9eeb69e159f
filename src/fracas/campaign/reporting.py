"""What a seat reads: a turn's report, the state of its affairs, and the receipt for a sheet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from fracas.campaign import knowledge
from fracas.campaign.mapping import drawing
from fracas.campaign.pieces import Unit
from fracas.campaign.records import Line, TurnRecord
from fracas.campaign.routes import Routes
from fracas.campaign.rules.income import describe_trade
from fracas.campaign.rules.laboratories import described
from fracas.campaign.store import Store, TurnRow
from fracas.campaign.terms import PUBLIC, Stance
from fracas.campaign.values import ZERO, shown
from fracas.campaign.vetting import Review
from fracas.campaign.world import RULESET, World
from fracas.engine import Note, Sheet, Value, counted, words
from fracas.errors import Fault
from fracas.reports import Document, Entry, Heading, Item, Reportable

_ORDER_COLUMNS = ("Row", "Order", "MP", "RP")


@dataclass(frozen=True)
class Paper(Reportable):
    """Something for one seat to read, in any report format or as data."""

    title: str
    subtitle: str
    _items: Sequence[Item] = field(repr=False)
    _data: Mapping[str, Any] = field(repr=False)
    warnings: tuple[Fault, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return dict(self._data)

    def _document(self) -> Document:
        return Document(self.title, self.subtitle, self._items, RULESET)


def _sheet(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> list[Sheet]:
    """Nothing, if it has no rows."""
    cells = tuple(
        tuple("" if cell is None else shown(cell) if isinstance(cell, Fraction) else str(cell) for cell in row)
        for row in rows
    )
    return [Sheet(title, tuple(columns), cells)] if cells else []


def _for(seat: str | None) -> str:
    return "For the game master" if seat is None else "For everybody" if seat == PUBLIC else f"For {seat} only"


def receipt(world: World, faction: str, review: Review, warnings: Iterable[Fault]) -> Paper:
    rows = [order.echo() for order in review.orders]
    mp, rp = (sum((getattr(order, key) for order in review.orders), ZERO) for key in ("mp", "cost"))
    total = f"{shown(mp)} of {shown(review.mp_pool)} MP, and {shown(rp)} of {shown(world.factions[faction].rp)} RP"
    items: list[Item] = [
        *_sheet("As understood", _ORDER_COLUMNS, rows),
        Note(f"{counted(len(rows), 'order')}, for {total}."),
    ]
    orders = [{"row": o.row, "order": str(o), "mp": float(o.mp), "rp": float(o.cost)} for o in review.orders]
    data = {"turn": world.turn, "faction": faction, "orders": orders, "mp": float(mp), "rp": float(rp)}
    return Paper(f"Orders of {faction} for turn {world.turn}", world.title, items, data, tuple(warnings))


def turn_report(store: Store, number: int, seat: str | None) -> Paper:
    """A turn's threads reach everybody once the next turn is over (FC-127)."""
    turns = {turn.number: turn for turn in store.turns()}
    record, world, is_out = store.record(number), store.world(number + 1), number + 2 in turns
    lines = [line for line in record.lines if line.reaches(seat) or (is_out and seat and line.in_a_thread)]
    items: list[Item] = [*map(Note, store.corrections(number, seat)), *_story(lines, _orders(record, seat))]
    if seat and number - 1 in turns:
        news = [line for line in store.record(number - 1).lines if line.in_a_thread and not line.reaches(seat)]
        items += [Heading(f"Now public: the threads of turn {number - 1}"), *_story(news, [])] * bool(news)
        lines += news
    books = list(_ledgers(record, seat))
    items += [Heading("Ledger"), *books] * bool(books)
    items += [Heading(f"As turn {number + 1} opens"), *_affairs(world, seat)]
    items += map(Note, store.corrections(number + 1, seat) if seat is None and not is_out else ())
    items += map(Note, _dice_notes(turns, number, seat))
    told = (line for line in lines if line.kind not in ("heading", "subheading"))
    data = {
        "turn": number,
        "facts": knowledge.facts(world, seat),
        "events": [{"rule": line.rule, "text": line.text, "dice": line.dice, "kind": line.kind} for line in told],
        "ledger": [p._asdict() | {"amount": float(p.amount)} for p in record.ledger if seat in (None, p.faction)],
    }
    return Paper(f"{world.title}: turn {number}", _for(seat), items, data)


def _dice_notes(turns: Mapping[int, TurnRow], number: int, seat: str | None) -> Iterator[str]:
    turn, before = turns[number], turns.get(number - 1)
    if turn.seed is not None:
        yield "The dice came from a seed that the game master chose" + (f": {turn.seed}." if seat is None else ".")
        return
    if seat is None:
        yield f"The sealed secret of this turn's dice, which no player may see: {turn.dice.sealed}"
    if before and before.seed is None:
        yield f"The secret of the dice in turn {before.number}'s threads: {before.dice.open}"
    yield f"The commitment to the dice of turn {number + 1}: {turns[number + 1].dice.commitment}"


def _orders(record: TurnRecord, seat: str | None) -> list[Item]:
    given = ((name, rows) for name, rows in record.orders.items() if seat in (None, name))
    return [sheet for name, rows in given for sheet in _sheet(name, _ORDER_COLUMNS, rows)]


def _story(lines: Iterable[Line], orders: list[Item]) -> list[Item]:
    """Headings under which the seat has heard nothing are left out."""
    items: list[Item] = []
    for line in lines:
        if line.kind in ("heading", "subheading"):
            level = 1 if line.kind == "heading" else 2
            while items and isinstance(last := items[-1], Heading) and last.level >= level:
                items.pop()
            items += [Heading(line.text, level), *orders]
            orders = []
        elif line.table:
            items += _sheet(line.text, line.table[0], line.table[1:])
        else:
            items.append(Note(line.text) if line.kind == "figure" else Entry(line.rule, line.text, line.kind))
    while items and isinstance(items[-1], Heading):
        items.pop()
    return items


def _ledgers(record: TurnRecord, seat: str | None) -> Iterator[Sheet]:
    by_faction: dict[str, list[Any]] = {}
    for posting in record.ledger:
        by_faction.setdefault(posting.faction, []).append(posting)
    for name, balance in record.opening.items():
        if seat in (None, name):
            rows: list[Sequence[object]] = [("", "Brought forward", "", balance)]
            for posting in (posting for posting in by_faction.get(name, ()) if posting.book == "rp"):
                balance += posting.amount
                rows.append((posting.rule, posting.reason, f"{float(posting.amount):+.2f}", balance))
            yield from _sheet(f"{name}: RP", ("Rule", "What", "Change", "Balance"), rows)
            others = (p for p in by_faction.get(name, ()) if p.book not in ("rp", "mp"))
            changes = ((p.rule, p.reason, f"{float(p.amount):+g}", "FP" if p.book == "fp" else p.book) for p in others)
            yield from _sheet(f"{name}: forces", ("Rule", "What", "Change", "Of"), changes)


def situation(world: World, seat: str | None, notes: Iterable[str]) -> Paper:
    facts: dict[str, Value] = knowledge.facts(world, seat)
    hexes = (
        (
            name,
            place.name,
            place.owner,
            place.world,
            place.rp,
            " ".join(place.elements).upper(),
            ", ".join(knowledge.troubles(place, world.turn)),
        )
        for name, place in sorted(knowledge.chart(world, seat).items())
    )
    items = [
        *map(Note, notes),
        *_affairs(world, seat),
        *_sheet("The map", ("Hex", "Name", "Owner", "World", "RP", "Elements", "State"), hexes),
    ]
    return Paper(f"{world.title}: before turn {world.turn}", _for(seat), items, {"facts": facts})


def _affairs(world: World, seat: str | None) -> Iterator[Item]:
    if world.deadline:
        yield Note(f"Orders are due: {world.deadline}")
    yield drawing(world, seat)
    yield from (Note(f"{name} is interdicted.") for name in world.factions if world.is_interdicted(name))
    own = {name: faction for name, faction in world.factions.items() if seat in (None, name)}
    treasuries = (
        (name, f.rp, f.mp, f.salvage, ", ".join(f.allies), ", ".join(f.technologies)) for name, f in own.items()
    )
    yield from _sheet("Treasury", ("Faction", "RP", "MP", "Salvage", "Allies", "Technologies"), treasuries)
    units = sorted(
        ((n, u) for n, u in world.units.items() if u.faction in own and u.exists), key=lambda pair: pair[1].faction
    )
    forces = (
        (f"{n} {u.marks}".rstrip(), u.faction, u.hex, u.type, u.quality, u.fp, _state_of(world, u, seat))
        for n, u in units
    )
    yield from _sheet("Forces", ("Unit", "Faction", "Hex", "Type", "Quality", "FP", "Notes"), forces)
    if seat:
        seen = knowledge.sightings(world, seat).items()
        rows = (
            (f"{n} {s.tokens}".rstrip(), s.faction, s.hex, s.type, s.quality, s.fp, s.turn)
            for n, s in seen
            if s.fp != 0
        )
        yield from _sheet(
            "Others' forces, as last seen", ("Unit", "Faction", "Hex", "Type", "Quality", "FP", "Turn"), rows
        )
    yield from _sheet(
        "In hand", ("Faction", "What"), (row for row in (*_dealings(world), *_holdings(world)) if row[0] in own)
    )


def _state_of(world: World, unit: Unit, seat: str | None) -> str:
    # A captured token does not come with its recipe.
    agents = [n if seat in (None, *world.recipes[n].known_by) else "an unidentified agent" for n in unit.recipes]
    notes = {
        unit.stance.value: unit.stance != Stance.OPEN,
        "prize crew": unit.prize,
        f"wreck of {shown(unit.restore_to or 0)} FP": unit.restore_to,
        f"rebuilding {counted(unit.rebuilding, 'turn')} ({unit.rebuilds_at})": unit.rebuilding,
        counted(unit.successes, "success", "successes"): unit.successes,
        words(agents): agents,
    }
    return ", ".join(note for note, holds in notes.items() if holds)


def _dealings(world: World) -> Iterator[tuple[str, str]]:
    routes = Routes(world)
    for deal in world.trade:
        for name, other in deal.between, deal.between[::-1]:
            yield name, f"Trade with {other}: {describe_trade(world, routes, deal, name)}"
    for offer in world.offers:
        yield offer.to, f"{offer.by} offers " + (f"trade at {shown(offer.rp)} RP" if offer.rp else "an alliance")
    for invasion in world.invasions:
        for name in invasion.attacker, invasion.defender:
            yield name, f"The invasion of {world.label(invasion.hex)} goes on"


def _holdings(world: World) -> Iterator[tuple[str, str]]:
    for work in world.works:
        yield (
            work.faction,
            f"{work.team or str(work.element).upper()} at {work.hex}: {counted(work.turns, 'turn')} to go",
        )
    for name, vip in world.vips.items():
        out = f", out of action until the end of turn {vip.out_until}" * (vip.out_until >= world.turn)
        for holder in filter(None, (vip.faction, vip.held_by)):
            yield holder, f"VIP {name}: {vip.fate}, at {vip.hex}{out}"
    for name, recipe in world.recipes.items():
        for knower in recipe.known_by:
            yield knower, f"Recipe {name}: {described(recipe)}" + ", with a cure" * (knower in recipe.cures)
    for name, faction in world.factions.items():
        for title, project in faction.research.items():
            yield (
                name,
                f"Research into {title}: {project.sp} of {project.needs or world.options.industry.project_sp} SP",
            )
        if any(lead.stage == "prisoners" for lead in faction.leads):
            yield name, "Pirate prisoners await an Investigation"
