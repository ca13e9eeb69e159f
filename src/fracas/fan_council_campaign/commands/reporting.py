"""What a seat reads: a turn's report and the state of its affairs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import zip_longest

from fracas.analysis.story import items_of
from fracas.engine import Note, Sheet
from fracas.engine.events import Kind
from fracas.fan_council_campaign.commands.submitting import void_orders
from fracas.fan_council_campaign.storage.records import StoredEvent, TurnRecord
from fracas.fan_council_campaign.storage.store import Store, StoredTurn
from fracas.fan_council_campaign.views.report import ORDER_COLUMNS, CampaignReport, tabulated
from fracas.fan_council_campaign.views.situation import affairs
from fracas.fan_council_campaign.world import knowledge
from fracas.fan_council_campaign.world.ledger import Posting
from fracas.reports import Heading, Item

_HEADINGS = (Kind.HEADING, Kind.SUBHEADING)


def turn_report(store: Store, number: int, seat: str | None) -> CampaignReport:
    turns = {turn.number: turn for turn in store.turns()}
    record, world, is_out = store.record(number), store.world(number + 1), number + 2 in turns
    lines = record.heard_by(seat, threads_are_out=is_out)
    items: list[Item] = [*map(Note, store.notices(number, seat)), *_story(lines, _orders(record, seat))]
    if seat and number - 1 in turns:
        news = [line for line in store.record(number - 1).lines if line.in_a_thread and not line.reaches(seat)]
        items += [Heading(f"Now public: the threads of turn {number - 1}"), *_story(news, [])] * bool(news)
        lines += news
    # The ledger runs on through any corrections, to end at the treasury that stands below it.
    corrections = (posting for correction in store.corrections(number + 1) for posting in correction.ledger)
    ledger = [posting for posting in (*record.ledger, *corrections) if seat in (None, posting.faction)]
    books = list(_ledgers({name: rp for name, rp in record.opening.items() if seat in (None, name)}, ledger))
    items += [Heading("Ledger"), *books] * bool(books)
    items += [Heading(f"As turn {number + 1} opens"), *map(Note, () if is_out else notices(store, seat))]
    items += [*affairs(world, seat), *map(Note, _dice_notes(turns, number, seat))]
    data = {
        "turn": number,
        "facts": knowledge.facts(world, seat),
        "events": [line.event().to_dict() for line in lines if line.kind not in _HEADINGS],
        "ledger": [posting._asdict() | {"amount": float(posting.amount)} for posting in ledger],
    }
    return CampaignReport(f"{world.title}: turn {number}", seat, items, data)


def notices(store: Store, seat: str | None) -> list[str]:
    """What a seat should know of the turn that is open: undos, corrections, and orders that have become void."""
    turn = store.current.number
    corrections = [
        f"{posting.reason}: {float(posting.amount):+g} {_unit_of(posting)}."
        for correction in store.corrections(turn)
        for posting in correction.ledger
        if posting.faction == seat
    ]
    return [*store.notices(turn, seat), *corrections, *map(str, void_orders(store, seat))]


def _dice_notes(turns: Mapping[int, StoredTurn], number: int, seat: str | None) -> Iterator[str]:
    turn, before = turns[number], turns.get(number - 1)
    if turn.seed is not None:
        yield "The dice came from a seed that the game master chose" + (f": {turn.seed}." if seat is None else ".")
    if before and before.seed is None:
        yield f"The secret of the dice in turn {before.number}'s threads: {before.dice.open}"
    yield from _commitments(turns[number + 1], seat)


def _commitments(turn: StoredTurn, seat: str | None) -> Iterator[str]:
    if own := turn.committed_dice.commitment_for(seat):
        yield f"The commitment to your own dice of turn {turn.number}: {own}"
    yield f"The commitment to the dice of turn {turn.number}: {turn.committed_dice.commitment}"


def _orders(record: TurnRecord, seat: str | None) -> list[Item]:
    given = ((name, rows) for name, rows in record.orders.items() if seat in (None, name))
    return [sheet for name, rows in given for sheet in tabulated(name, ORDER_COLUMNS, rows)]


def _story(lines: Iterable[StoredEvent], orders: list[Item]) -> list[Item]:
    """The orders go under the first heading. One under which the seat has heard nothing is left out."""
    told = items_of(line.event() for line in lines)
    items = [*told[:1], *orders, *told[1:]]
    return [item for item, below in zip_longest(items, items[1:]) if not _is_bare(item, below)]


def _is_bare(item: Item, below: Item | None) -> bool:
    return isinstance(item, Heading) and (below is None or (isinstance(below, Heading) and below.level <= item.level))


def _ledgers(opening: Mapping[str, Fraction], ledger: Iterable[Posting]) -> Iterator[Sheet]:
    by_faction: dict[str, list[Posting]] = {}
    for posting in ledger:
        by_faction.setdefault(posting.faction, []).append(posting)
    for name, balance in opening.items():
        rows: list[Sequence[object]] = [("", "Brought forward", "", balance)]
        for posting in (posting for posting in by_faction.get(name, ()) if posting.book == "rp"):
            balance += posting.amount
            rows.append((posting.rule, posting.reason, f"{float(posting.amount):+.2f}", balance))
        yield from tabulated(f"{name}: RP", ("Rule", "What", "Change", "Balance"), rows)
        others = (p for p in by_faction.get(name, ()) if p.book not in ("rp", "mp"))
        changes = ((p.rule, p.reason, f"{float(p.amount):+g}", _unit_of(p)) for p in others)
        yield from tabulated(f"{name}: forces", ("Rule", "What", "Change", "Of"), changes)


def _unit_of(posting: Posting) -> str:
    return posting.book.upper() if posting.book in ("rp", "fp") else posting.book


def situation(store: Store, seat: str | None) -> CampaignReport:
    world, notes = store.present(), notices(store, seat)
    if seat is None:
        notes.append(f"Sheets are in from: {', '.join(store.versions(world.turn)) or 'nobody'}.")
    hexes = []
    for name, place in knowledge.chart(world, seat).items():
        elements, troubles = " ".join(place.elements).upper(), ", ".join(knowledge.troubles(place, world.turn))
        hexes.append((name, place.name, place.owner, place.world, place.rp, elements, troubles))
    items = [
        *map(Note, notes),
        *affairs(world, seat),
        *tabulated("The map", ("Hex", "Name", "Owner", "World", "RP", "Elements", "State"), hexes),
        *map(Note, _commitments(store.current, seat)),
    ]
    title = f"{world.title}: before turn {world.turn}"
    return CampaignReport(title, seat, items, {"facts": knowledge.facts(world, seat)})
