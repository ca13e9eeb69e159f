"""What a seat reads: a turn's report and the state of its affairs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import zip_longest

from fracas.analysis.story import items_of
from fracas.campaign import knowledge
from fracas.campaign.books import Posting
from fracas.campaign.mapping import drawing
from fracas.campaign.paper import ORDER_COLUMNS, Paper
from fracas.campaign.paper import tabulated as _sheet
from fracas.campaign.pieces import Unit
from fracas.campaign.receipts import void_orders
from fracas.campaign.records import Line, TurnRecord
from fracas.campaign.routes import Routes
from fracas.campaign.rules.income import describe_trade
from fracas.campaign.rules.laboratories import described
from fracas.campaign.store import Store, StoredTurn
from fracas.campaign.terms import Stance
from fracas.campaign.values import shown
from fracas.campaign.world import World
from fracas.engine import Note, Sheet, Value, counted, words
from fracas.engine.events import Kind
from fracas.reports import Heading, Item

_HEADINGS = (Kind.HEADING, Kind.SUBHEADING)


def turn_report(store: Store, number: int, seat: str | None) -> Paper:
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
    items += [*_affairs(world, seat), *map(Note, _dice_notes(turns, number, seat))]
    data = {
        "turn": number,
        "facts": knowledge.facts(world, seat),
        "events": [line.event().to_dict() for line in lines if line.kind not in _HEADINGS],
        "ledger": [posting._asdict() | {"amount": float(posting.amount)} for posting in ledger],
    }
    return Paper(f"{world.title}: turn {number}", seat, items, data)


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
    return [sheet for name, rows in given for sheet in _sheet(name, ORDER_COLUMNS, rows)]


def _story(lines: Iterable[Line], orders: list[Item]) -> list[Item]:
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
        yield from _sheet(f"{name}: RP", ("Rule", "What", "Change", "Balance"), rows)
        others = (p for p in by_faction.get(name, ()) if p.book not in ("rp", "mp"))
        changes = ((p.rule, p.reason, f"{float(p.amount):+g}", _unit_of(p)) for p in others)
        yield from _sheet(f"{name}: forces", ("Rule", "What", "Change", "Of"), changes)


def _unit_of(posting: Posting) -> str:
    return posting.book.upper() if posting.book in ("rp", "fp") else posting.book


def situation(store: Store, seat: str | None) -> Paper:
    world, notes = store.present(), notices(store, seat)
    if seat is None:
        notes.append(f"Sheets are in from: {', '.join(store.versions(world.turn)) or 'nobody'}.")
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
        *map(Note, _commitments(store.current, seat)),
    ]
    return Paper(f"{world.title}: before turn {world.turn}", seat, items, {"facts": facts})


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
