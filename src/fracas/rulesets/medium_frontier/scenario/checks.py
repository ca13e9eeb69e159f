"""What is wrong with a scenario's table and its action, whatever the orders."""

from collections import Counter

from fracas.engine import Context, Position
from fracas.errors import FieldPath, unknown
from fracas.files.text import squashed
from fracas.rulesets.medium_frontier.rules.legality import STACK_LIMIT
from fracas.rulesets.medium_frontier.rules.orders import Agenda
from fracas.rulesets.medium_frontier.rules.state import FACTORY, NONE, Action, Card, PlayerTurn, card_called
from fracas.rulesets.medium_frontier.rules.turn import against_needs
from fracas.rulesets.medium_frontier.scenario.fields import MAX_PLAYERS, Place, Scenario

_ACTIONS = {"claimjump": "claim-jump", "other": "other"}


def check_table(scenario: Scenario, seats: list[str], context: Context) -> None:
    _check_players(scenario, seats, context)
    if scenario.factory and not scenario.site:
        context.fault(("factory",), f"{scenario.factory.owner}'s factory needs a site to stand on", "MF-6")
    if scenario.factory and scenario.track.factories == 0:
        context.fault(("track", "factories"), "should count the factory on this site", "MF-61")
    for name, stack in scenario.stacks.items():
        if name in (FACTORY, NONE):
            context.fault(("stacks", name), f'a stack cannot be called "{name}"')
        if stack.at is Place.SITE and not scenario.site:
            context.fault(("stacks", name, "at"), f"{name} has landed, but there is no site", "MF-6")
    for player in seats:
        _check_stack_limit(scenario, player, context)


def _check_players(scenario: Scenario, seats: list[str], context: Context) -> None:
    if len(seats) > MAX_PLAYERS:
        context.fault(("players",), f"{len(seats)} players are named, and the limit is {MAX_PLAYERS}")
        context.stop_if_faulty()
    for player in seats:
        if squashed(player) == NONE:
            context.fault(_first_mention(scenario, player), f'a player cannot be called "{player}"')
    for player, times in Counter(scenario.turn_order).items():
        if times > 1:
            context.fault(("turn_order",), f"{player} is there twice", "MF-15")


def _first_mention(scenario: Scenario, player: str) -> FieldPath:
    mentions: list[tuple[FieldPath, str | None]] = [
        (("phasing",), scenario.phasing),
        *((("turn_order", place), name) for place, name in enumerate(scenario.turn_order)),
        (("factory", "owner"), scenario.factory.owner if scenario.factory else None),
        *((("stacks", name, "owner"), stack.owner) for name, stack in scenario.stacks.items()),
        *((("players", name), name) for name in scenario.players),
    ]
    return next((field for field, name in mentions if name == player), ("site", "claim"))


def _check_stack_limit(scenario: Scenario, player: str, context: Context) -> None:
    here = [name for name, stack in scenario.stacks.items() if stack.owner == player and (stack.cards or stack.fuel)]
    elsewhere = scenario.players[player].stacks_elsewhere if player in scenario.players else 0
    if len(here) + elsewhere > STACK_LIMIT:
        field = ("stacks", here[-1]) if here else ("players", player, "stacks_elsewhere")
        stacks = ", ".join(here + [f"{elsewhere} elsewhere"] * bool(elsewhere))
        context.fault(field, f"{player} has more than the limit of {STACK_LIMIT} stacks: {stacks}", "MF-19")


def read_action(scenario: Scenario, cards: dict[str, Card], context: Context) -> Action | None:
    if not (entry := scenario.action):
        return None
    kind = _ACTIONS.get(squashed(entry.kind))
    if squashed(entry.kind) == "watertheft":
        context.fault(("action", "kind"), "there is no water-theft: attack the factory and capture it instead", "MF-2")
    elif not kind:
        context.fault(("action", "kind"), unknown("action", entry.kind, _ACTIONS.values()), "MF-14")
    if entry.at is Place.SITE and not scenario.site:
        context.fault(("action", "at"), "there is no site", "MF-6")
    needs = []
    for place, name in enumerate(entry.needs):
        if len(meant := card_called(cards, name, scenario.phasing)) == 1:
            name = meant[0].name
        if not context.known(field := ("action", "needs", place), "card", name, cards, "MF-R18"):
            continue
        if cards[name].owner != scenario.phasing:
            context.fault(field, f"{name} is {cards[name].owner}'s card, not {scenario.phasing}'s", "MF-R18")
        elif cards[name] in needs:
            context.fault(field, f"{name} is there twice", "MF-R18")
        else:
            needs.append(cards[name])
    return Action(kind == "claim-jump", entry.at or scenario.usual_place, tuple(needs))


def check_action(scenario: Scenario, turn: PlayerTurn, agenda: Agenda, start: Position, context: Context) -> None:
    if not turn.action:
        return
    if objection := against_needs(start, turn, turn.action):
        context.fault(("action", "needs"), objection.cause, objection.rule)
    if turn.action.claim_jump and (cause := _against_claim_jump(scenario, start[turn.claim], turn.action, agenda)):
        context.fault(("action",), f"{turn.phasing} cannot make a claim jump (claim-jump): {cause}", "MF-R20")


def _against_claim_jump(scenario: Scenario, claim: str, action: Action, agenda: Agenda) -> str | None:
    if not scenario.site or action.at is not Place.SITE:
        return "it must be made on a site"
    if claim == NONE:
        return "nobody has a claim on the site"
    if claim == scenario.phasing:
        return "the claim is his own"
    if scenario.factory and not any(combat.sides.at is Place.SITE for combat in agenda.before):
        return f"{scenario.factory.owner}'s factory stands on the site, and no attack on it comes first"
    return None
