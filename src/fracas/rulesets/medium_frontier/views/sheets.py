"""The table as a seat sees it. Cards, fuel, water and infamy are open; only what is undeclared is hidden."""

from collections.abc import Iterator

from fracas.engine import Block, Note, Position, Sheet, counted, possessive, words
from fracas.rulesets.medium_frontier.rules.combat import PLACE_NAMES
from fracas.rulesets.medium_frontier.rules.forecast import Hardness
from fracas.rulesets.medium_frontier.rules.fuel import in_tanks, steps_in
from fracas.rulesets.medium_frontier.rules.legality import unit_name
from fracas.rulesets.medium_frontier.rules.results import end_is_near
from fracas.rulesets.medium_frontier.rules.state import NONE, Card, FactoryState, PlayerTurn, Progress, Stack
from fracas.rulesets.medium_frontier.rules.supports import support_sets, works
from fracas.rulesets.medium_frontier.views.drawing import board
from fracas.rulesets.medium_frontier.views.facts import lost_cards


def view(p: Position, turn: PlayerTurn, seat: str | None) -> list[Block]:
    stacks = turn.stacks_of(p, *turn.players)
    blocks: list[Block] = [Note(" ".join(_setting(p, turn, seat))), board(p, turn)]
    if stacks:
        blocks += [_stacks(turn, stacks), _cards(p, turn, stacks)]
    if declared := tuple(_declarations(p, turn)):
        blocks.append(Sheet("Declared", ("Who", "Does what"), declared))
    if any(p[player.infamy] or p[player.water] for player in turn.players.values()):
        rows = tuple((name, str(p[player.infamy]), str(p[player.water])) for name, player in turn.players.items())
        blocks.append(Sheet("Players", ("Player", "Infamy", "Water"), rows))
    return blocks


def summary(p: Position, turn: PlayerTurn) -> list[Block]:
    rows = tuple(
        (name, str(p[player.infamy]), str(p[player.water]), ", ".join(c.name for c in lost_cards(p, turn, name)) or "-")
        for name, player in turn.players.items()
    )
    blocks: list[Block] = [Note(" ".join(_verdict(p, turn)))]
    blocks.append(Sheet("Players", ("Player", "Infamy", "Water", "Cards lost"), rows))
    if stacks := turn.stacks_of(p, *turn.players):
        left = tuple(
            (stack.name, stack.owner, _whereabouts(p, turn, stack), in_tanks(stack.fuel), _card_names(turn, stack))
            for stack in stacks
        )
        blocks.append(Sheet("Stacks left", ("Stack", "Owner", "Where", "Fuel", "Cards"), left))
    return blocks


def _setting(p: Position, turn: PlayerTurn, seat: str | None) -> Iterator[str]:
    place = f"at a site of size {turn.site.size}" if turn.site else "in open space"
    sun = f", with a solar modifier of {turn.solar:+}" if turn.solar else ""
    yield f"It is {possessive(turn.phasing)} turn, {place}{sun}."
    if (factory := p[turn.factory]).owner != NONE:
        yield f"A factory of {counted(factory.cubes, 'cube')} stands there, owned by {factory.owner}."
    if p[turn.claim] not in (NONE, factory.owner):
        yield f"The claim is {possessive(p[turn.claim])}."
    if turn.end_at is not None:
        yield f"The factory track is at {p[turn.track]}, and the game ends at {turn.end_at}."
    if turn.action and (p[turn.progress] is not Progress.UNDECLARED or seat in (None, turn.phasing)):
        needs = f", which needs {words(turn.action.needs)}," if turn.action.needs else ""
        progress = "still to come" if p[turn.progress] is Progress.UNDECLARED else p[turn.progress]
        yield f"The {turn.action.name}{needs} is {progress}."
    if sides := p[turn.now.sides]:
        yield f"Now {sides.attacker} is attacking {sides.defender} {PLACE_NAMES[sides.at]}."


def _verdict(p: Position, turn: PlayerTurn) -> Iterator[str]:
    yield "Nobody wins." if p[turn.winner] == NONE else f"Winner: {p[turn.winner]}."
    factory = p[turn.factory]
    if factory.state is FactoryState.INTACT:
        yield f"The factory still stands, and is still {possessive(factory.owner)}."
    elif factory.state is FactoryState.DESTROYED:
        yield "The factory is destroyed."
    elif factory.state is not FactoryState.NONE:
        yield f"The factory was {factory.state} by {factory.owner}."
    if p[turn.claim] not in (NONE, factory.owner):
        yield f"The claim is {possessive(p[turn.claim])}."
    if turn.action and p[turn.progress] in (Progress.DONE, Progress.STOPPED):
        yield f"The {turn.action.name} {'succeeded' if p[turn.progress] is Progress.DONE else 'was stopped'}."
    if turn.end_at is not None:
        ending = "meets" if end_is_near(p, turn) else "does not meet"
        yield f"The factory track, at {p[turn.track]}, {ending} its end condition."


def _stacks(turn: PlayerTurn, stacks: tuple[Stack, ...]) -> Sheet:
    rows = tuple(
        (s.name, s.owner, words(s.at), str(s.mass), words(s.fuel), str(steps_in(s, turn.options.fuel_track)))
        for s in stacks
    )
    return Sheet("Stacks", ("Stack", "Owner", "Where", "Total mass", "Tanks", "Fuel steps"), rows)


def _cards(p: Position, turn: PlayerTurn, stacks: tuple[Stack, ...]) -> Sheet:
    rows = tuple(
        (stack.name, card.name, str(card.mass), str(Hardness.of(p, card)), "; ".join(_abilities(turn, stack, card)))
        for stack in stacks
        for card in stack.cards
    )
    return Sheet("Cards", ("Stack", "Card", "Mass", "Rad-hard", "Notes"), rows)


def _abilities(turn: PlayerTurn, stack: Stack, card: Card) -> Iterator[str]:
    flags = {"crew": card.crew, "raygun": card.raygun, "buggy": card.buggy, "solar": card.solar}
    figures = [name for name, has in flags.items() if has]
    if card.thrust is not None:
        figures += [f"thrust {card.thrust}", f"consumption {words(card.consumption)}"]
    figures += [f"afterburn {card.afterburn}"] * (card.afterburn is not None)
    figures += [f"thrust {card.thrust_mod:+}"] * bool(card.thrust_mod)
    figures += [f"fuel x{words(card.fuel_mod)}"] * (card.fuel_mod != 1)
    figures += [f"cools {card.cooling}"] * bool(card.cooling)
    yield from filter(None, (card.title, ", ".join(figures)))
    if not (sets := support_sets(card, stack.cards, turn.solar)):
        yield "not working"
    elif sets[0]:
        yield f"runs on {words(sets[0])}"


def _declarations(p: Position, turn: PlayerTurn) -> Iterator[tuple[str, str]]:
    now = turn.now
    yield from ((ram.by, f"rams {unit_name(ram.at)}") for ram in p[now.rams] if ram.pending)
    yield from ((one.by, f"attacks {unit_name(one.at)} on the ground") for one in p[now.assaults] if one.pending)
    yield from ((name, "has evaded") for name in p[now.evaders])
    for beam in p[now.beams]:
        yield beam.by, f"fires at {'the fuel of ' * (beam.at in turn.slots)}{unit_name(beam.at)}"


def _whereabouts(p: Position, turn: PlayerTurn, stack: Stack) -> str:
    return words(stack.at) + ", pinned" * any(card.name in p[turn.locked] for card in stack.cards)


def _card_names(turn: PlayerTurn, stack: Stack) -> str:
    names = (card.name + " (not working)" * (not works(card, stack.cards, turn.solar)) for card in stack.cards)
    return ", ".join(names) or "-"
