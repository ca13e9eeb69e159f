"""Runs one operation by the operation rules (FC-R111), with the turn's dice and its recorded answers."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter

from fracas.engine import Ask, Audience, Board, Context, Decision, Dice, Part, Position, Sheet, only
from fracas.engine.dice import Faces
from fracas.engine.events import Event, Kind
from fracas.engine.pausing import PausingReferee, Pending
from fracas.engine.posted import PostedDice
from fracas.engine.referee import Referee, Throw
from fracas.engine.throws import Thrown
from fracas.engine.validation import validate
from fracas.errors import BadInput, IllegalAnswer
from fracas.fan_council_campaign.rules.dice import THREAD
from fracas.fan_council_campaign.rules.turn import GAME_MASTER, Asked, Turn, Waiting
from fracas.fan_council_campaign.world.state import RULESET
from fracas.files.forum_rolls import PostedRoll, read_forum_rolls
from fracas.files.text import decode
from fracas.games.entries import SPECTATOR
from fracas.rulesets.fan_council.battle import FanCouncil
from fracas.rulesets.fan_council.rules import terms
from fracas.rulesets.fan_council.rules.arithmetic import exact_fp
from fracas.rulesets.fan_council.rules.forces import line_of
from fracas.rulesets.fan_council.rules.state import Operation, Report
from fracas.rulesets.fan_council.scenario.fields import Scenario
from fracas.rulesets.fan_council.scenario.megamek import read_log
from fracas.scenarios.loading import among

T = TypeVar("T")

#: The answer that leaves the rest of a fight to doctrine.
DOCTRINE = "auto"
PLAYERS = "play"
_LINES_SO_FAR = 12
#: Whose team a mission is, the campaign knows better than the fight: it may be an ally's, or be disguised.
_RETOLD_BY_THE_CAMPAIGN = ("FC-53", "FC-65")


class FightMethod(NamedTuple):
    """How a fight is settled: who decides, and what has been played or rolled elsewhere."""

    decided_by: str = DOCTRINE
    #: As a scenario's `[[games]]`, with the text of each log that they name.
    games: Sequence[Mapping[str, Any]] = ()
    logs: Mapping[str, str] = {}
    #: Posted dice as format 1 stores them, without their sides.
    faces: Sequence[int] = ()
    rolls: Sequence[PostedRoll] = ()

    def __str__(self) -> str:
        fields = {name: value for name, value in self._asdict().items() if value or name != "rolls"}
        return json.dumps(fields) if self.games or self.faces or self.rolls else self.decided_by


def read_method(sides: tuple[str, str], text: str) -> FightMethod:
    """Read `lost 35.3 74.6`, a pair for each MegaMek game, or what `FightMethod` writes."""
    if text.startswith('{"decided_by"'):
        with suppress(ValueError, RecursionError):
            return TypeAdapter(FightMethod).validate_python(json.loads(text))
    numbers = [number.replace(",", ".") for number in re.findall(r"[0-9]+(?:[.,][0-9]+)?", text)]
    if not re.fullmatch(r"lost[\s\d.,%;]+", text.casefold()) or not numbers or len(numbers) % 2:
        lost = f'"lost 35 74.6": the percent of BV lost by {sides[0]}, then {sides[1]}'
        raise IllegalAnswer(f"answer {DOCTRINE}, {PLAYERS}, or {lost}", "FC-8")
    if any(float(number) > 100 for number in numbers):
        raise IllegalAnswer("a side loses from 0 to 100 percent of its BV", "FC-8")
    pairs = (numbers[at : at + 2] for at in range(0, len(numbers), 2))
    return FightMethod(games=[{"lost": dict(zip(sides, pair, strict=True))} for pair in pairs])


def posted_method(
    text: str, logs: Sequence[bytes], players: Mapping[str, Sequence[str]], rolls: bytes | None
) -> tuple[str, list[str]]:
    """The answer that stands for MegaMek logs and forum rolls, and what is suspect in those."""
    if text not in ("", DOCTRINE, PLAYERS):
        cause = f"beside logs or rolls, answer {DOCTRINE} or {PLAYERS}, for who takes the decisions"
        raise IllegalAnswer(cause, "FC-7")
    posted, warnings = ([], []) if rolls is None else read_forum_rolls(rolls, "the rolls")
    texts = {f"log {number}": decode(log, f"log {number}") for number, log in enumerate(logs, start=1)}
    games = [{"log": name, "players": {side: list(names) for side, names in players.items()}} for name in texts]
    doubts = []
    for name, log in zip(texts, logs, strict=True):
        with suppress(BadInput):  # The fight refuses such a log, and says why.
            doubts += [f"{name} {doubt}" for doubt in read_log(log, name).doubts]
    return str(FightMethod(text or DOCTRINE, games, texts, rolls=posted)), [*map(str, warnings), *doubts]


class FinishedFight(NamedTuple):
    """An operation that is over."""

    op: Operation
    board: Position
    events: Sequence[Event]

    def of(self, part: Part[T]) -> T:
        return self.board[part]

    def fp(self, part: Part[int]) -> Fraction:
        return exact_fp(self.board[part])

    @property
    def kind(self) -> terms.Order:
        return self.op.scenario.order

    @property
    def report(self) -> Report:
        """Of an operation that is a mission."""
        return self.of(self.op.missions[0].report)

    @property
    def succeeded(self) -> bool:
        return self.of(self.op.result).winner == self.op.attacker.name

    @property
    def is_unseen(self) -> bool:
        """Commerce raiders have a thread only if they are caught (FC-30)."""
        return self.kind == terms.Order.COMMERCE_DISRUPTION and not self.of(self.op.plunder).caught

    @property
    def continues(self) -> bool:
        return self.of(self.op.result).outcome == terms.Conclusion.CONTINUES


@dataclass
class Engagement:
    """An operation to be run."""

    #: Names its dice and its answers, and is the same in every replay.
    scope: str
    #: Its scenario.
    data: dict[str, Any]
    #: The factions behind each side's name, the commander first.
    seats: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    #: The title of its thread. With none it is a secret, of which the game master alone hears.
    title: str = ""
    #: Whether the players may settle it in MegaMek or on the forum.
    negotiable: bool = False
    #: Whether it is unopposed, so that nobody need be asked anything.
    walkover: bool = False
    #: Faces that stand in for its first dice.
    faces: Sequence[int] = ()
    #: What is played: by default, the whole operation.
    play: Callable[[Board, FanCouncil], object] = lambda board, battle: battle.fight(board)


def conduct(t: Turn, engagement: Engagement) -> FinishedFight:
    """Raises `Waiting`, having told nothing, if a person must first decide."""
    usual = FightMethod(DOCTRINE if engagement.walkover else PLAYERS)
    method = _method(t, engagement) if engagement.negotiable else usual
    battle = _battle(t, engagement, method)
    answers = _Answers(t, engagement, method)
    table: Referee
    if (t.auto or method.decided_by == DOCTRINE) and engagement.scope not in t.answered:
        answers.table = table = _ByDoctrine(battle, answers)
        engagement.play(table, battle)
    else:
        answers.table = table = _Asking(battle, answers)
        table.play(lambda board: engagement.play(board, battle))
        if table.waiting:
            t.waiting += [answers.question(ask) for ask in table.waiting]
            raise Waiting
    del answers.table  # The two would keep each other, and the turn, alive.
    outcome = FinishedFight(battle.op, table, table.events)
    _tell(t, engagement, battle, outcome)
    answers.account_for_posted_dice()
    return outcome


def undertake(
    t: Turn, scope: str, kind: str, sides: tuple[str, str], plan: Mapping[str, object], faces: Faces = (), **more: str
) -> FinishedFight:
    """Run a mission, of which the game master alone hears. `more` goes into its scenario."""
    data = {"order": str(kind), "attacker": sides[0], "defender": sides[1], "operation": plan, **more}
    return conduct(t, Engagement(scope, data, faces=faces))


def _battle(t: Turn, engagement: Engagement, method: FightMethod) -> FanCouncil:
    data = {"ruleset": RULESET, "options": t.world.options.operations, "defer_horrors": True, **engagement.data}
    scenario, faults = validate(Scenario, data | {"games": list(method.games)})
    if faults or not scenario:
        raise BadInput(*faults)
    return FanCouncil(scenario, Context(among({name: text.encode() for name, text in method.logs.items()})))


def _method(t: Turn, engagement: Engagement) -> FightMethod:
    labels = {
        DOCTRINE: "Roll it now, by the sheets and doctrine",
        PLAYERS: "Roll it, and ask the players each decision",
    }

    def parse(text: str) -> FightMethod:
        method = read_method((engagement.data["attacker"], engagement.data["defender"]), text)
        _battle(t, engagement, method)
        return method

    decision = Decision(
        "FC-7",
        GAME_MASTER,
        "How is it fought?",
        options=lambda: map(FightMethod, labels),
        doctrine=FightMethod,
        spell=str,
        label=lambda method: labels[method.decided_by],
        parse=parse,
        hint='"lost 35 74.6": the percent of BV that each side lost, the attacker first',
    )
    return t.put(f"{engagement.scope}/method", decision, engagement.title, lambda: _rosters(t, engagement))


def _rosters(t: Turn, engagement: Engagement) -> dict[str | None, tuple[str, ...]]:
    """Who is in a fight, as each seat may know it, so that it can be set up in MegaMek (FC-1)."""
    battle = _battle(t, engagement, FightMethod())
    position, approach = _approach(t, engagement, battle) if battle.op.scenario.order in terms.RAIDS else (None, [])

    def roster(side: str | None) -> Iterator[str]:
        for block in battle.view(position or battle.state.start(), side):
            if isinstance(block, Sheet):
                yield block.title
                for name, kind, quality, fp, notes in block.rows:
                    yield f"  {name}: {quality} {kind}, {fp} FP" + f" ({notes})" * bool(notes)
        yield from (*approach, f"Rounds left this turn: {battle.op.rounds}")

    rosters: dict[str | None, tuple[str, ...]] = {None: tuple(roster(None))}
    for side, factions in engagement.seats.items():
        # Commerce raiders have a thread only if they are caught (FC-30).
        if side == battle.op.attacker.name or battle.op.scenario.order != terms.Order.COMMERCE_DISRUPTION:
            rosters |= dict.fromkeys(factions, tuple(roster(side)))
    return rosters


class _DrawnUp(Exception):
    pass


class _ByDoctrine(Referee):
    def ask(self, ask: Ask[T]) -> T:
        return self.unasked(ask)


class _UntilDrawnUp(_ByDoctrine):
    def subheading(self, rule: str, template: str, /, **fields: object) -> None:
        if rule == "FC-9":
            raise _DrawnUp


def _approach(t: Turn, engagement: Engagement, battle: FanCouncil) -> tuple[Position | None, list[str]]:
    """Dice decide whom a raid meets (FC-39), so it is rolled as far as its first exchange, as `auto` would roll it."""
    answers = _Answers(t, engagement, FightMethod())
    answers.table = table = _UntilDrawnUp(battle, answers)
    try:
        engagement.play(table, battle)
    except _DrawnUp:
        told = [event.text for event in table.events if event.rule == "FC-39" and event.audience.seats is None]
        lines = (f"{side.name} fights the first exchange with {line_of(table, side)}" for side in battle.op.sides)
        return table, [*told, *lines]
    return None, ["It comes to no exchange."]


class _Answers:
    """Finds an operation its dice and its answers."""

    table: Referee

    def __init__(self, t: Turn, engagement: Engagement, method: FightMethod) -> None:
        self._t, self._engagement, self._posted = t, engagement, bool(method.faces or method.rolls)
        self._rolls = PostedDice(method.rolls)
        self._faces = list(method.faces if self._posted else engagement.faces)
        self._delegated = set(engagement.seats) if method.decided_by == DOCTRINE else set()
        self._made_up = 0

    def faces(self, throw: Throw) -> Faces:
        dice, engagement = throw.roll.dice, self._engagement
        in_the_open = bool(engagement.title) and self.table.audience.seats is None
        if in_the_open or not self._posted:
            if given := self._rolls.take(dice) or self._next_faces(dice):
                return given
            self._made_up += 1
        audience = _hearers(engagement, self.table.audience, throw.rule) if engagement.title else only()
        return self._t.turn_dice.faces(engagement.scope, throw, audience, engagement.title if in_the_open else "")

    def _next_faces(self, dice: Dice) -> Faces:
        given = tuple(self._faces[: dice.number])
        if self._made_up or len(given) < dice.number or not all(1 <= face <= dice.sides for face in given):
            return ()
        del self._faces[: dice.number]
        return given

    def account_for_posted_dice(self) -> None:
        everyone = [faction for factions in self._engagement.seats.values() for faction in factions]
        if self._posted and self._made_up:
            self._t.post(everyone, "FC-R108", f"The posted dice did not cover the last {self._made_up} rolls")
        if self._posted and (unused := self._faces or self._rolls.unused):
            self._t.post(everyone, "FC-R108", f"Posted dice left unused: {','.join(map(str, unused))}")

    def _commander(self, side: str) -> str:
        return next(iter(self._engagement.seats.get(side, ())), side)

    def answer(self, ask: Pending) -> str | Thrown | None:
        if isinstance(wanted := ask.wanted, Throw):
            return Thrown(wanted.roll.dice, self.faces(wanted))
        text = self._t.answers.get(place := (self._engagement.scope, ask.key))
        if text is not None and text.casefold() == DOCTRINE:
            self._delegated.add(wanted.seat)
        elif text is not None:
            try:
                return wanted.spell(wanted.understand(text))
            except BadInput as error:
                self._t.refused[place] = error
        if wanted.seat in self._delegated or self._t.is_unattended(self._commander(wanted.seat)):
            return wanted.spell(wanted.doctrine())
        return None

    def question(self, ask: Pending) -> Asked:
        decision, engagement = ask.wanted, self._engagement
        assert isinstance(decision, Decision)
        heard = [event for event in self.table.events if engagement.title and event.audience.includes(decision.seat)]
        hint = ", or ".join(filter(None, (decision.hint, f'"{DOCTRINE}" to leave the rest of this fight to doctrine')))
        so_far = tuple(event.text for event in heard[-_LINES_SO_FAR:])
        seat = self._commander(decision.seat)
        return Asked(engagement.scope, ask.key, seat, replace(decision, hint=hint), engagement.title, so_far)


class _Asking(PausingReferee):
    def __init__(self, battle: FanCouncil, answers: _Answers) -> None:
        super().__init__(battle)
        self._answers = answers

    def reply(self, pending: Pending) -> str | Thrown | None:
        return self._answers.answer(pending)


def _tell(t: Turn, engagement: Engagement, battle: FanCouncil, outcome: FinishedFight) -> None:
    """Copy its story into the turn's. What all may hear of an operation is its thread."""
    if not engagement.title:
        heard = (event for event in outcome.events if event.audience.game_master and event.kind != Kind.HEADING)
        t.events += (_retold(event, only(), event.kind) for event in heard)
        return
    thread = only(THREAD, *(faction for factions in engagement.seats.values() for faction in factions))
    if outcome.is_unseen:
        thread = only(*engagement.seats[battle.op.attacker.name])
    with t.heard_by(lambda: thread):
        t.subheading("FC-R111", engagement.title)
        for event in outcome.events:
            audience = thread if event.audience.seats is None else _hearers(engagement, event.audience, event.rule)
            kind = Kind.NOTE if event.kind in (Kind.HEADING, Kind.SUBHEADING) else event.kind
            t.events.append(_retold(event, audience, kind))
        for block in battle.summary(outcome.board, SPECTATOR):
            title = getattr(block, "title", None) or getattr(block, "text", "")
            if not title.startswith("Options:"):  # They are the same for every fight of the campaign.
                t.events.append(Event(Kind.FIGURE, "FC-18", title, audience=thread, block=block))


def _retold(e: Event, audience: Audience, kind: Kind) -> Event:
    return Event(kind, e.rule, e.template, e.fields, audience, e.seat, e.roll, e.dice, e.block)


def _hearers(engagement: Engagement, audience: Audience, rule: str) -> Audience:
    """The factions behind the sides that hear something."""
    seats = {} if rule in _RETOLD_BY_THE_CAMPAIGN else engagement.seats
    factions = (faction for side in audience.seats or () for faction in seats.get(side, ()))
    return audience._replace(seats=frozenset(factions))
