"""Many turns of random legal orders on a crowded map, held to the rulebook's invariants."""

import json
import random
from collections import Counter

import pytest

from fracas.fan_council_campaign.orders.forms import FORMS, Target
from fracas.fan_council_campaign.orders.order import ATTACKS, KINDS, REGROUPING, RESERVES, Command
from fracas.fan_council_campaign.rules.war import fights
from fracas.fan_council_campaign.world.ledger import Books
from fracas.fan_council_campaign.world.loading import load_world
from fracas.fan_council_campaign.world.state import World
from fracas.files.documents import parse_document
from fracas.rulesets.fan_council.rules.state import Post
from fracas.rulesets.fan_council.rules.terms import Order as Operation
from fracas.rulesets.fan_council.rules.terms import UnitOrder, caption
from tests.campaign.staging import War, row, team, unit

FACTIONS = ("red", "blue", "green")
TURNS = 6
#: Every order, with those that move or fight the likeliest.
LIKELY = (
    *KINDS, *ATTACKS, *UnitOrder, *REGROUPING, *RESERVES * 3,
    *(Command.MOVE, Operation.INVASION, Operation.BATTLE, Operation.BLOCKADE, Operation.NAVAL_ENGAGEMENT) * 6,
    *(Operation.BLOCKADE_RUNNING, Operation.TRIAL) * 3,
)  # fmt: skip
VALUES = {
    "exchanges": [3, 6],
    "commit": [30],
    "round": [1, 3],
    "retreat_below": [8],
    "surrender_below": [4],
    "use": ["damage-1d6", "terrorism", "sabotage", "ship"],
    **{word: [] for word in ("pirate_transit", "joint", "guerilla", "scatter", "zellbrigen", "chemical", "previous")},
}
ITEMS = ("mf", "team", "nuclear", "orbital", "warship", "ground", "aero", "world", "intercept", "allow")


def crowded_war(chance):
    """Twelve worlds dealt out at random, so that every force has foreign neighbours."""
    places = [f"{column:02}{line:02}" for column in range(3, 7) for line in range(3, 6)]
    owners = dict(zip(places, chance.sample(FACTIONS * 4, 12), strict=True))
    hexes = {p: {"owner": owners[p], "world": "control", "rp": 5, "elements": ["ic", "mf", "sy"]} for p in places}
    units = {}
    for place, owner in owners.items():
        units[f"Troops {place}"] = unit(owner, place, chance.choice((8, 50, 60)), tokens={"nuclear": 1})
        units[f"Fleet {place}"] = unit(owner, place, chance.choice((4, 20)), chance.choice(("aero", "warship")))
    for place in chance.sample(places, 4):
        hexes[place]["blockade"] = blockader = chance.choice([name for name in FACTIONS if name != owners[place]])
        units[f"Picket {place}"] = unit(blockader, place, 25, "warship", marines=2)
    return War(
        options={"critical_events": chance.choice((0, 3))},
        factions={name: {"rp": 200, "mp": 900} for name in FACTIONS} | {"green": {"mp": 900, "allies": ["red"]}},
        hexes=hexes | dict.fromkeys(("0703", "0803")),
        units=units | {"Imps": team("blue", places[0])},
        pirates={"raid_on": 8},
    )


def random_row(world, faction, chance):
    kind, own = chance.choice(LIKELY), world.units_of(faction)
    form, name = FORMS[kind], chance.choice(list(own) or [""])
    start = own[name].hex if name else chance.choice(list(world.hexes))
    near = [place for place in world.grid.within(start, chance.choice((1, 1, 2))) if place in world.hexes] or [start]
    # Everybody makes for the blockades, so that attackers, reserves and runners meet there.
    place = chance.choices(near, [8 if world.at(place).blockade else 1 for place in near])[0]
    there = [key for key, other in world.units.items() if other.hex == (start if kind == Command.MERGE else place)]
    targets = {Target.UNIT: there, Target.FACTION: FACTIONS, Target.SECOND_HEX: [place]}.get(form.target)
    moves = form.takes("path") and kind != UnitOrder.PATROL
    options = [key for key in form.options if key in VALUES and (key in ("use", "exchanges") or chance.random() < 0.15)]
    cells = {
        "target": chance.choice(targets) if targets else place * form.takes("hex"),
        "path": " ".join(world.grid.route(start, place)) * moves,
        "item": chance.choice(ITEMS) * form.takes("item"),
        "fp": "3" * form.takes("fp"),
        "name": f"Unit {chance.randrange(10**6)}" * (kind == Command.SPLIT),
        "against": chance.choice(FACTIONS) * (form.takes("against") and chance.random() < 0.15),
        "options": ", ".join(f"{key}={chance.choice(VALUES[key])}" if VALUES[key] else key for key in options),
    }
    return row(caption(kind), name * form.takes("unit"), **cells)


def siege_rows(world, faction, chance):
    """Chance alone seldom has a reserve called into a blockade, so blockaders invade and owners stand by to relieve."""
    for where, place in world.hexes.items():
        troops = (name for name, piece in world.units_of(faction).items() if piece.type == "ground")
        near = [name for name in troops if world.grid.distance(world.units[name].hex, where) == 1]
        if place.blockade == faction:
            yield from (row("Invasion", name, where) for name in near[:1])
            yield from (row("Battle", name, where, options="exchanges=6") for name in near[1:2])
            yield from (row("Defense", name) for name, piece in world.units_of(faction).items() if piece.hex == where)
        elif place.blockade and place.owner == faction and near:
            yield row("Defensive Ready Reserve", near[0], where, options=chance.choice(("", "", "pirate transit")))


def random_sheet(war, faction, chance):
    rows = [*siege_rows(war.world, faction, chance), *(random_row(war.world, faction, chance) for _ in range(24))]
    while faulty := {line for line, _ in war.refusals(faction, *rows)}:
        rows = [cells for number, cells in enumerate(rows, start=1) if number not in faulty]
    return rows


class Watch:
    """Notes every fight and every move of a turn as it happens, apart from what the rules keep for themselves."""

    def __init__(self, monkeypatch):
        self.seen = Counter()
        conduct, move = fights.conduct, Books.move

        def watched_fight(t, engagement):
            self.note_fight(outcome := conduct(t, engagement))
            return outcome

        def watched_move(books, name, to):
            self.note_move(name, to)
            move(books, name, to)

        monkeypatch.setattr(fights, "conduct", watched_fight)
        monkeypatch.setattr(Books, "move", watched_move)

    def begin(self, war):
        self.war, self.world = war, war.world
        self.rounds, self.runners, self.crossings = Counter(), set(), []

    def note_fight(self, outcome):
        op = outcome.op
        fought = outcome.of(op.rounds_fought)
        earlier = self.rounds[where := op.scenario.hex.name]
        self.seen["full turns"] += bool(earlier and fought) and earlier + fought == 6
        self.rounds[where] += fought
        for piece in (piece for side in op.sides for piece in side.roster):
            self.rounds[piece.name] += fought * (outcome.of(piece.condition).post == Post.HERE)
        if op.scenario.order == Operation.BLOCKADE_RUNNING and outcome.succeeded:
            self.runners |= {piece.name for piece in op.attacker.roster}

    def note_move(self, name, to):
        piece, order = self.world.units[name], self.war.turn.order_of.get(name)
        way = order.path if order and order.path[-1:] == (to,) and order.kind not in RESERVES else (to,)
        sealed = [place for place in (piece.hex, *way) if self.world.at(place).blockade not in (None, piece.faction)]
        if to != piece.hex and sealed and not piece.is_team and piece.fp and not piece.is_hulk:
            self.crossings.append(name)

    def check(self, t):
        assert max(self.rounds.values(), default=0) <= 6, self.rounds
        transit_rolled = any(event.rule == "FC-39" and event.dice for event in t.events)
        for name in self.crossings:
            order = t.order_of.get(name)
            fights_it = order and order.kind in ("naval-engagement", "blockade", "break-interdiction")
            assert name in self.runners or fights_it or (order and order.uses_a_pirate_point and transit_rolled), name
            self.seen["crossings"] += not fights_it


def play_and_audit(war, sheets, watch):
    """`resolve` checks the ledger's sums. It must also name every unit that comes or goes."""
    before = {name for name, piece in war.world.units.items() if piece.fp}
    watch.begin(war)
    war.resolve(sheets)
    watch.check(war.turn)
    after = {name for name, piece in war.world.units.items() if piece.fp}
    assert before ^ after <= {
        posting.reason.partition(": ")[0] for posting in war.record.ledger if posting.book == "fp"
    }
    assert all(piece.fp >= 0 and (piece.exists or not piece.fp) for piece in war.world.units.values())
    assert all(
        war.spent_mp(name) <= faction.mp and faction.salvage >= 0 for name, faction in war.world.factions.items()
    )


@pytest.fixture
def watch(monkeypatch):
    return Watch(monkeypatch)


def play_at_random(seed, watch):
    chance = random.Random(seed)
    war = crowded_war(chance)
    for _ in range(TURNS):
        play_and_audit(war, {faction: random_sheet(war, faction, chance) for faction in FACTIONS}, watch)
    text = json.dumps(war.world.data())
    assert load_world(parse_document(text.encode(), ""), None).data() == World.model_validate_json(text).data()


def test_random_legal_orders_keep_the_books_the_blockades_and_the_six_rounds(watch):
    """It plays on until the orders have put each invariant to the test a few times."""
    for seed in range(30):
        play_at_random(seed, watch)
        if seed >= 5 and min(watch.seen["crossings"], watch.seen["full turns"]) >= 2:
            return
    pytest.fail(f"the orders were too tame: {watch.seen}")
