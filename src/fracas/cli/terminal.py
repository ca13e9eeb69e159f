"""People at one terminal, taking turns at a game."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import cast, get_args

from fracas.analysis.story import Event, items_of
from fracas.cli.output import print_document, say
from fracas.cli.prompts import question_items, status
from fracas.cli.standing import FORM, ids_named, read_standing, standing_items, topic_items, with_condition
from fracas.engine import Note, Sheet, registry
from fracas.errors import BadInput, unknown
from fracas.files.faces import parse_faces
from fracas.games.entries import Span
from fracas.games.game import Game
from fracas.games.questions import Question, named
from fracas.games.standing import Lasting, StandingAnswer
from fracas.reports import Document, Heading, Item, document_of
from fracas.reports.document import printable

_MOST_OPTIONS = 20
_CLEAR_SCREEN_AND_SCROLLBACK = "\x1b[H\x1b[2J\x1b[3J"
_HELP = (
    ("Enter", "take the answer in brackets"),
    ("an answer", "as it is listed, or by its number"),
    ("always ANSWER [while CONDITION]", "answer so now, and whenever this is asked again"),
    ("orders [always|next-round]", "answer all of this round's questions at once, or every round's"),
    ("standing [withdraw NUMBER|all]", "list your standing answers, or withdraw some"),
    ("options", "list every option"),
    ("view", "show the forces again"),
    ("log", "tell the whole battle so far"),
    ("rule [ID]", "explain this question's rule, or another"),
    ("luck", "weigh the dice so far"),
    ("undo", "take back your last move"),
    ("auto step|round|battle", "let doctrine finish it for you"),
    ("gm parts [WORD], gm rolls", "list what the game master can change, secrets included"),
    ("gm set PATH=VALUE", "change a part"),
    ("gm faces 3,5 [on ROLL]", "change the last roll, or another"),
    ("gm modifier +1 [on ROLL]", "add to it; end any of these three with `because REASON`"),
    ("gm undo", "take back the last move, whoever made it"),
    ("quit", "stop; the game is saved"),
    ("/COMMAND", "any of these, where an option has the same name"),
)


def _show(*items: Item) -> None:
    if items:
        print()
        print_document(Document("", "", items))


class Terminal:
    """`held` are the seats that are played here. Unless `solo`, the screen is cleared between people."""

    def __init__(self, game: Game, held: Sequence[str | None], solo: bool, game_master: bool = False) -> None:
        self._game, self._held = game, held
        people = [seat for seat, player in game.players.items() if player == "person"]
        self._here = [seat for seat in people if seat in held]
        self._sees_all = solo and len(self._here) == len(game.seats)
        self._hides = not solo and len(self._here) > 1
        self._may_master = game_master or not self._hides
        self._at_keyboard: list[str | None] = []
        self._read: dict[str | None, tuple[Event, ...]] = {}
        self._viewed: Sequence[Item] = ()

    def play(self) -> None:
        game = self._game
        with suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` line editing)
        print_document(Document(game.title, "Type help for the commands, or quit to stop.", []))
        if notice := game.notice:
            say(notice)
        with suppress(EOFError):
            game.play_on()
            self._settle_undo()
            while question := self._next_question():
                self._take_turn(question)
                self._settle_undo()
            self._close()

    def _next_question(self) -> Question | None:
        # Whoever has the keyboard finishes first, to save passing it to and fro.
        waiting = [seat for seat in (*self._at_keyboard, *self._held) if seat in self._game.waiting_for]
        return self._game.pending(waiting[0]) if waiting else None

    def _viewer(self, seat: str | None) -> str | None:
        if len(self._held) == 1:
            return self._held[0]
        if self._sees_all or not self._here:
            return None
        if seat in self._here:
            return seat
        # Whoever rolls for the computer or the game master is a player too.
        return self._here[0] if len(self._here) == 1 else Game.SPECTATOR

    def _hand_to(self, seat: str | None) -> None:
        if self._hides and self._at_keyboard != [seat]:
            if self._at_keyboard:
                self._put_away(f"pass to {named(seat)}")
            input(printable(f"Pass the keyboard to {named(seat)}, and press Enter. "))
        self._at_keyboard = [seat]

    def _put_away(self, next_step: str) -> None:
        if self._tell_news(self._viewer(self._at_keyboard[0])):
            input(printable(f"\nPress Enter to hide this, and {next_step}. "))
        self._wipe()

    def _wipe(self) -> None:
        print(_CLEAR_SCREEN_AND_SCROLLBACK, end="", flush=True)
        self._viewed = ()
        with suppress(ImportError):
            import readline

            readline.clear_history()

    def _tell_news(self, viewer: str | None) -> bool:
        events, read = self._game.story(viewer).events, self._read.get(viewer, ())
        same = next((n for n, (one, other) in enumerate(zip(events, read, strict=False)) if one != other), len(read))
        items = items_of(events[same:])
        # A phase's heading is held back until something in it is told.
        self._read[viewer] = events[:-1] if events and events[-1].kind == "subheading" else events
        _show(*items)
        return bool(items)

    def _take_turn(self, question: Question) -> None:
        self._hand_to(question.seat)
        viewer = self._viewer(question.seat)
        self._tell_news(viewer)
        if question.kind == "decision":
            self._show_view(viewer)
        _show(*question_items(question, numbered=_can_number(question), most=_MOST_OPTIONS))
        while self._game.pending(question.seat) == question:
            default = f" [{question.default}]" if question.default else ""
            try:
                self._obey(question, input(printable(f"{named(question.seat)}{default}> ")).strip())
            except BadInput as error:
                say(f"Refused: {error}")
            if (request := self._game.undo_request) and set(request.waiting_for) & set(self._here):
                return

    def _show_view(self, viewer: str | None) -> None:
        """Only what has changed since it was last on the screen."""
        blocks = self._game.view(viewer).blocks
        _show(*(block for block in blocks if block not in self._viewed))
        self._viewed = blocks

    def _obey(self, question: Question, line: str) -> None:
        answers = [option.answer for option in question.options]
        name, _, rest = line.removeprefix("/").partition(" ")
        command = self._commands(question).get(name.casefold())
        if line.startswith("/") and not command:
            raise BadInput(unknown("command", name, self._commands(question)))
        if command and line.casefold() not in map(str.casefold, answers):
            return command(rest.strip())
        self._game.act(question.seat, question.id, _answer_meant(question, line))
        return None

    def _commands(self, question: Question) -> dict[str, Callable[[str], None]]:
        game, viewer = self._game, self._viewer(question.seat)
        return {
            "help": lambda _: _show(Sheet("", ("", ""), _HELP)),
            "?": lambda _: _show(Sheet("", ("", ""), _HELP)),
            "options": lambda _: _show(*question_items(question, numbered=_can_number(question))),
            "view": lambda _: _show(*game.view(viewer).blocks),
            "log": lambda _: _show(*items_of(game.story(viewer).events)),
            "rule": lambda name: self._explain(name.upper() or question.rule),
            "luck": lambda _: _show(*document_of(game.luck(viewer)).items),
            "undo": lambda _: self._undo(question),
            "auto": lambda span: game.delegate(question.seat, question.id, cast(Span, span.casefold() or "step")),
            "always": lambda rest: self._always(question, *with_condition(rest)),
            "orders": lambda lasts: self._take_orders(question.seat, cast(Lasting, lasts.casefold() or "round")),
            "standing": lambda rest: self._standing(question.seat, *rest.replace(",", " ").split()),
            "gm": self._as_game_master,
            "quit": lambda _: self._quit(),
        }

    def _always(self, question: Question, line: str, condition: str) -> None:
        self._game.act(question.seat, question.id, _answer_meant(question, line), lasts="always", condition=condition)

    def _take_orders(self, seat: str | None, lasts: Lasting) -> None:
        """They are given together, since the first could set the round going."""
        if lasts not in get_args(Lasting):
            raise BadInput(unknown("length of time", lasts, get_args(Lasting)))
        advice = Note(f"Write one on each line, as {FORM}\nEnd with an empty line.")
        _show(*standing_items(self._game, seat), *topic_items(self._game, seat), advice)
        orders: list[StandingAnswer] = []
        while line := input("order> ").strip():
            try:
                self._game.check_standing(seat, *orders, order := read_standing(line, lasts))
                orders.append(order)
            except BadInput as error:
                say(f"Refused: {error}")
        if orders:
            self._game.stand(seat, *orders)

    def _standing(self, seat: str | None, verb: str = "", *ids: str) -> None:
        if verb.casefold() == "withdraw":
            self._game.stand(seat, withdraw=ids_named(ids, self._game, seat))
        elif verb:
            raise BadInput("say standing, standing withdraw NUMBER or standing withdraw all; to give one, say orders")
        _show(*standing_items(self._game, seat))

    def _quit(self) -> None:
        if self._hides:
            self._wipe()
        raise EOFError

    def _explain(self, rule: str) -> None:
        entries = registry.ruleset(self._game.ruleset).catalogue.entries
        if rule not in entries:
            raise BadInput(unknown("rule", rule, entries))
        _show(Heading(f"{rule} {entries[rule].title}", 2), Note(entries[rule].text))

    def _undo(self, question: Question) -> None:
        # One person in every seat means their last move, whichever seat made it.
        alone = len(self._here) > 1 and not self._hides
        undone = self._game.undo(None if alone else question.seat)
        say("Taken back." if undone else "Something may have been learnt since, so that needs consent.")

    def _settle_undo(self) -> None:
        while (request := self._game.undo_request) and (here := [s for s in request.waiting_for if s in self._here]):
            if self._game.consent(here[0], _agrees(f"{request.seat} asks to take back a move. Does {here[0]} agree?")):
                say("Taken back.")
        if request:
            say(status(self._game, self._viewer(None)))

    def _as_game_master(self, line: str) -> None:
        game = self._game
        if None not in self._held:
            raise BadInput("only one seat is played here; the game master has `fracas game override`")
        if not self._may_master:
            raise BadInput("the keyboard is shared, and `gm` shows secrets; to allow it, play with --gm or --solo")
        order, _, reason = line.partition(" because ")
        verb, _, rest = order.partition(" ")
        value, _, roll = rest.partition(" on ")
        match verb:
            case "parts":
                _show(Sheet("Parts", ("", ""), tuple(row for row in game.parts().items() if rest.strip() in row[0])))
            case "rolls":
                _show(Sheet("Rolls", ("", ""), tuple((str(n), event.text) for n, event in game.rolls().items())))
            case "set" if "=" in rest:
                game.override(rest.partition("=")[0], rest.partition("=")[2], reason)
            case "faces":
                self._override_roll(roll, parse_faces(value), 0, reason)
            case "modifier":
                self._override_roll(roll, None, _whole(value), reason)
            case "undo":
                game.undo(None)
            case _:
                raise BadInput("say gm parts, rolls, set PATH=VALUE, faces 3,5, modifier +1 or undo")
        if verb == "set":
            self._tell_news(self._viewer(self._at_keyboard[0]))

    def _override_roll(self, roll: str, faces: Sequence[int] | None, modifier: int, reason: str) -> None:
        game, number = self._game, _whole(roll) if roll else None
        version, rewind = game.version, game.takes_back(number)
        if not rewind or _agrees(f"{rewind} Go ahead?"):
            game.override_roll(number, faces=faces, modifier=modifier, reason=reason, version=version)

    def _close(self) -> None:
        game, viewer = self._game, self._viewer(None)
        if self._hides and self._at_keyboard:
            for seat in sorted(self._here, key=lambda seat: seat not in self._at_keyboard):
                self._hand_to(seat)
            self._put_away("show the result")
        else:
            self._tell_news(viewer)
        _show(*([Heading("Summary"), *game.story(viewer).closing] if game.over else [Note(status(game, viewer))]))


def _agrees(question: str) -> bool:
    return input(printable(f"{question} [y/N] ")).strip().casefold() in ("y", "yes")


def _answer_meant(question: Question, line: str) -> str:
    answers = [option.answer for option in question.options]
    if _can_number(question) and re.fullmatch(r"[0-9]{1,6}", line) and 1 <= int(line) <= len(answers):
        return answers[int(line) - 1]
    if {"yes", "no"} <= set(answers):
        line = {"y": "yes", "n": "no"}.get(line.casefold(), line)
    return line or question.default


def _can_number(question: Question) -> bool:
    """Not where a number could itself be an answer."""
    return question.kind == "decision" and not any(option.answer.isdecimal() for option in question.options)


def _whole(text: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,9}", text.strip()):
        raise BadInput(f'"{text}" should be a whole number')
    return int(text)
