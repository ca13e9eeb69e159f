"""The bundled campaign: its three turns, and then fifty under the computer's orders."""

import copy
import json
import random
from collections import Counter

from fracas import Campaign
from fracas.campaign import knowledge
from fracas.campaign.computer import computer_orders
from fracas.campaign.founding import found
from fracas.campaign.mapping import drawing
from fracas.campaign.orders import KINDS, caption
from fracas.campaign.world import World
from fracas.files.documents import parse_document
from tests.campaign.staging import War, row, unit

FILES = Campaign.example_files()


def bundled(path):
    return Campaign.create(FILES["campaign.toml"], path, files=FILES)


def bundled_war():
    war = War()
    war.world = found(parse_document(FILES["campaign.toml"], ""), FILES.__getitem__)
    return war


def holdings(world):
    held = Counter()
    for name, faction in world.factions.items():
        held[name, "rp"], held[name, "salvage"] = faction.rp, faction.salvage
    for piece in world.units.values():
        held[piece.faction, "fp"] += piece.fp
        held.update({(piece.faction, token.value): number for token, number in piece.tokens.items()})
    return held


def play_and_audit(war, sheets):
    """Every RP, FP and token that comes or goes is in the ledger."""
    books = holdings(war.world)
    war.resolve(sheets)
    for posting in war.record.ledger:
        books[posting.faction, posting.book] += posting.amount * (posting.book != "mp")
    assert books == holdings(war.world)


def assert_can_be_stored(world):
    text = json.dumps(world.data())
    assert (
        found(parse_document(text.encode(), ""), None).data() == World.model_validate_json(text).data() == world.data()
    )


def test_three_turns_come_out_the_same_in_whatever_order_the_sheets_arrive(tmp_path):
    results = []
    for step in 1, -1:
        with bundled(tmp_path / f"{step}.fracas") as campaign:
            for turn in 1, 2, 3:
                for faction in campaign.absent[::step]:
                    campaign.submit(faction, FILES[f"orders/turn-{turn}/{faction}.csv"])
                assert campaign.resolve(1, auto=True)
            results.append([campaign.report(turn=turn).to_dict() for turn in (1, 2, 3)])
    assert results[0] == results[1]
    assert len({name for name in results[0][-1]["facts"] if name.endswith(".owner")}) >= 150


def test_fifty_turns_keep_their_books_and_their_secrets_in_whatever_order_the_sheets_arrive():
    war, chance = bundled_war(), random.Random(1)
    # A hidden world far from anybody, with a garrison, a recipe and a project that nobody has cause to find.
    world = war.world.data()
    world["hexes"]["4040"] = {"owner": "calder", "world": "control", "name": "Xyzzy", "hidden": True, "rp": 1}
    world["units"]["Xyzzy Guard"] = unit("calder", "4040", 9, "militia")
    world["recipes"] = {"Xyzzy pox": {"known_by": ["calder"]}}
    world["factions"]["calder"] |= {"rp": 987654.32, "research": {"Xyzzy drive": {"needs": 100000}}}
    war.world = World.model_validate(world)
    twin = War()
    twin.world = war.world.model_copy(deep=True)
    players = [name for name in war.world.factions if war.world.has_a_player(name)]
    rules = set()
    for turn in range(50):
        sheets = {name: computer_orders(war.world, name) for name in chance.sample(players, len(players))}
        sheets["calder"].append(row("Passage", item="ask", notes="Xyzzy"))
        twin.resolve(copy.deepcopy(dict(reversed(sheets.items()))))
        play_and_audit(war, sheets)
        assert twin.world.data() == war.world.data(), "the order in which sheets arrive changed the turn"
        rules |= {line.rule for line in war.record.lines}
        for seat in (*(name for name in players if name != "calder"), "public"):
            threads = [line.text for line in war.record.lines if line.in_a_thread]
            views = [war.heard(seat), threads, *([war.facts(seat), drawing(war.world, seat)] if turn % 10 == 9 else [])]
            assert not any(secret in str(view) for view in views for secret in ("Xyzzy", "4040", ": 987"))
    assert_can_be_stored(war.world)
    assert "Xyzzy" in str(knowledge.facts(war.world, "calder"))
    assert {"FC-4", "FC-24", "FC-55", "FC-110", "FC-113", "FC-120", "FC-122", "FC-125"} <= rules


def random_row(war, faction, chance):
    world = war.world
    own = world.units_of(faction)
    name = chance.choice(list(own)) if own and chance.random() < 0.8 else ""
    start = own[name].hex if name else chance.choice(list(world.hexes))
    place = chance.choice(world.grid.within(start, chance.choice((0, 1, 1, 2, 3))))
    there = [key for key, other in world.units.items() if other.hex == place]
    cells = {
        "target": [place, place, place, "", *there[:2], chance.choice([*world.factions, *world.vips, "pirates"])],
        "path": [" ".join(world.grid.route(start, place))] if name else [""],
        "item": [
            "",
            "",
            "",
            chance.choice(["mf", "hpg", "ic", "team", "nuclear", "chemical", "orbital", "warship", "world"]),
        ],
        "options": ["", "", chance.choice(OPTIONS)],
        "against": [""] * 9 + [chance.choice(list(world.factions))],
        "fp": ["", "", "", "2"],
        "rp": ["", "", "", "1"],
    }
    return row(caption(chance.choice(KINDS)), name, **{key: chance.choice(among) for key, among in cells.items()})


OPTIONS = [
    "pirate transit", "joint", "guerilla", "scatter", "previous", "departing", "exchanges=3", "commit=50", "zellbrigen",
    "surrender below=50", "retreat below=50", "use=damage-1d6", "use=terrorism", "use=sabotage", "use=ship", "chemical",
]  # fmt: skip


def random_sheet(war, faction, chance, tries=40):
    rows = [random_row(war, faction, chance) for _ in range(tries)]
    while faulty := {line for line, _ in war.refusals(faction, *rows)}:
        rows = [cells for number, cells in enumerate(rows, start=1) if number not in faulty]
    return rows


def test_any_legal_orders_resolve_and_keep_the_books():
    war, chance = bundled_war(), random.Random(2)
    for _ in range(5):
        play_and_audit(war, {faction: random_sheet(war, faction, chance) for faction in war.world.factions})
    assert_can_be_stored(war.world)
