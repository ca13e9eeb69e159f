"""From a scenario to the pieces of its turn."""

from fracas.engine import Context, HasStatuses, Part, State
from fracas.files.text import squashed
from fracas.rulesets.medium_frontier.rules.burns import usual_liftoff
from fracas.rulesets.medium_frontier.rules.legality import STACK_LIMIT
from fracas.rulesets.medium_frontier.rules.state import (
    FACTORY,
    NONE,
    Action,
    Bearer,
    Card,
    Draw,
    Factory,
    FactoryState,
    Fighting,
    Load,
    Player,
    PlayerTurn,
    Progress,
    Scorch,
    Site,
    Slot,
)
from fracas.rulesets.medium_frontier.scenario.cards import build_cards
from fracas.rulesets.medium_frontier.scenario.checks import check_table, read_action
from fracas.rulesets.medium_frontier.scenario.fields import PlayerEntry, Scenario


def _claim(scenario: Scenario) -> str:
    if scenario.site and (claim := scenario.site.claim):
        return NONE if squashed(claim) == NONE else claim
    return scenario.factory.owner if scenario.factory else NONE


def _seats(scenario: Scenario) -> list[str]:
    """The players are all who are named, the phasing player first."""
    owners = [owned.owner for owned in (scenario.factory, *scenario.stacks.values()) if owned]
    claimant = [] if _claim(scenario) == NONE else [_claim(scenario)]
    return list(dict.fromkeys([scenario.phasing, *scenario.turn_order, *owners, *claimant, *scenario.players]))


def lay_out(scenario: Scenario, state: State, context: Context, draw: Draw) -> PlayerTurn:
    seats = _seats(scenario)
    check_table(scenario, seats, context)
    cards = build_cards(scenario, state, context)
    slots = _slots(scenario, seats, cards, state, context)
    factory, track = scenario.factory, scenario.track
    standing = Factory(FactoryState.INTACT, factory.owner, factory.cubes) if factory else Factory()
    players = {name: _player(name, scenario.players.get(name, PlayerEntry()), slots, state, context) for name in seats}
    site, action = _site(scenario, state, context), read_action(scenario, cards, context)
    factory_now = state.part("factory", standing)
    old_factory, new_factory = _factories(scenario, action, factory_now, state, context)
    return PlayerTurn(
        state=state,
        options=scenario.options,
        phasing=scenario.phasing,
        solar=scenario.solar,
        site=site,
        end_at=track.end_at,
        action=action,
        players=players,
        cards=cards,
        slots=slots,
        factory=factory_now,
        claim=state.part("site.claim", _claim(scenario)),
        track=state.part("track.factories", int(bool(factory)) if track.factories is None else track.factories),
        progress=state.part("action.progress", Progress.UNDECLARED),
        attacked=state.part("turn.attacked", frozenset()),
        locked=state.part("turn.locked", frozenset()),
        combats_begun=state.part("turn.combats_begun", 0),
        is_over=state.part("turn.is_over", False),
        winner=state.tally("winner", NONE),
        draw=draw,
        old_factory=old_factory,
        new_factory=new_factory,
        affected=frozenset(context.binder.in_force.subjects if context.binder else ()),
        now=Fighting(
            sides=state.part("combat.sides", None),
            involved=state.part("combat.involved", ()),
            rams=state.part("combat.rams", ()),
            assaults=state.part("combat.assaults", ()),
            evaders=state.part("combat.evaders", ()),
            beams=state.part("combat.beams", ()),
            scorch=state.part("combat.scorch", Scorch()),
            blame=state.part("combat.blame", NONE),
        ),
    )


def _site(scenario: Scenario, state: State, context: Context) -> Site | None:
    if not (site := scenario.site):
        return None
    liftoff = usual_liftoff(site.size) if site.liftoff is None else site.liftoff
    return Site(site.size, liftoff, context.effects_of(state, ("site",), site, is_place=True))


def _factories(
    scenario: Scenario, action: Action | None, now: Part[Factory], state: State, context: Context
) -> tuple[Bearer | None, Bearer | None]:
    old = new = None
    if scenario.factory:
        old = Bearer(context.effects_of(state, (FACTORY,), scenario.factory))
        old.effects.holder = lambda p: p[now].owner
    if action and action.claim_jump:
        new = Bearer(context.effects_of(state, ("action", FACTORY), HasStatuses(), scenario.phasing))
    return old, new


def _player(name: str, entry: PlayerEntry, slots: dict[str, Slot], state: State, context: Context) -> Player:
    return Player(
        name,
        entry.stacks_elsewhere,
        infamy=state.part(f"infamy.{name}", entry.infamy),
        water=state.part(f"water.{name}", entry.water),
        under_orders=state.part(f"under_orders.{name}", True),
        slots=tuple(slot for slot in slots.values() if slot.owner == name),
        effects=context.effects_of(state, ("players", name), entry, name, is_place=True),
    )


def _slots(
    scenario: Scenario, seats: list[str], cards: dict[str, Card], state: State, context: Context
) -> dict[str, Slot]:
    """The typed stacks, those that orders form, and spare names for those that people and doctrine form."""
    slots: dict[str, Slot] = {}

    def add(name: str, owner: str, load: Load, *, spare: bool = False) -> None:
        burned = state.tally(f"stacks.{name}.burned", 0)
        spec = scenario.stacks.get(name) or HasStatuses()
        effects = context.effects_of(state, ("stacks", name), spec, owner, is_place=True)
        slots[name] = Slot(name, owner, state.part(f"stacks.{name}", load), burned, spare, effects)

    for name, stack in scenario.stacks.items():
        held = tuple(card.name for card in cards.values() if card.first_stack == name)
        load = Load(stack.at or scenario.usual_place, held, stack.fuel) if held or stack.fuel else Load()
        add(name, stack.owner, load)
    forms = [order for combat in scenario.combats.values() for order in combat.form.items()]
    # An interrupt may be fought before one that is written above it, so a source may come to light late.
    for name, form in forms * len(scenario.combats):
        if form.source in slots and name not in slots and name not in (*cards, FACTORY, NONE):
            add(name, slots[form.source].owner, Load())
    for player in seats:
        names = (f"{player}-{number}" for number in range(1, len(slots) + len(cards) + STACK_LIMIT + 1))
        for name in [name for name in names if name not in slots and name not in cards][:STACK_LIMIT]:
            add(name, player, Load(), spare=True)
    return slots
