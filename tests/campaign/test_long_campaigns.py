"""The bundled campaign: its three turns, and then twenty under the computer's orders."""

import copy
import json
import random

from fracas import Campaign
from fracas.fan_council_campaign.orders.computer import computer_orders
from fracas.fan_council_campaign.views.hex_map import drawing
from fracas.fan_council_campaign.world import knowledge
from fracas.fan_council_campaign.world.loading import load_world
from fracas.fan_council_campaign.world.state import World
from fracas.files.documents import parse_document
from tests.campaign.staging import War, row, unit

FILES = Campaign.example_files()


def bundled(path):
    return Campaign.create(FILES["campaign.toml"], path, files=FILES)


def bundled_war():
    war = War()
    war.world = load_world(parse_document(FILES["campaign.toml"], ""), FILES.__getitem__)
    return war


def assert_can_be_stored(world):
    text = json.dumps(world.data())
    assert (
        load_world(parse_document(text.encode(), ""), None).data()
        == World.model_validate_json(text).data()
        == world.data()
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


def test_twenty_turns_keep_their_books_and_their_secrets_in_whatever_order_the_sheets_arrive():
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
    for turn in range(20):
        sheets = {name: computer_orders(war.world, name) for name in chance.sample(players, len(players))}
        sheets["calder"].append(row("Passage", item="ask", notes="Xyzzy"))
        twin.resolve(copy.deepcopy(dict(reversed(sheets.items()))))
        war.resolve(sheets)
        assert twin.world.data() == war.world.data(), "the order in which sheets arrive changed the turn"
        rules |= {line.rule for line in war.record.lines}
        for seat in (*(name for name in players if name != "calder"), "public"):
            threads = [line.text for line in war.record.lines if line.in_a_thread]
            views = [war.heard(seat), threads, *([war.facts(seat), drawing(war.world, seat)] if turn % 10 == 9 else [])]
            assert not any(secret in str(view) for view in views for secret in ("Xyzzy", "4040", ": 987"))
    assert_can_be_stored(war.world)
    assert "Xyzzy" in str(knowledge.facts(war.world, "calder"))
    assert {"FC-4", "FC-24", "FC-55", "FC-110", "FC-113", "FC-120", "FC-122", "FC-125"} <= rules
