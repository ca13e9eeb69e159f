"""A rule states a decision as an `Ask`. A scenario's orders, a person or a `Doctrine` answers it elsewhere."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Generic, NoReturn, TypeVar, dataclass_transform

from fracas.engine.decisions import NO_ORDER, Decision, NoOrder, Point, pieces_in
from fracas.engine.events import fill
from fracas.engine.state import Part, Position
from fracas.engine.wording import words

T = TypeVar("T")
A = TypeVar("A", bound="Ask[Any]")


@dataclass_transform(eq_default=False)
class Ask(ABC, Generic[T]):
    """One kind of decision. A subclass is a dataclass, whose fields say who is deciding about what.

    Whatever it shows (prompt, options, labels, refusals) holds only what its seat may know.
    """

    rule: ClassVar[str]
    #: The prompt, in which `{field}` stands for a field.
    question: ClassVar[str]
    #: For a decision that can be passed up, the answer that does so.
    declined: ClassVar[object] = NO_ORDER
    #: Whether its options take work to list. They are then listed only for a person.
    is_costly: ClassVar[bool] = False
    #: Whether it goes to the table even with just one option, and so counts among the battle's questions.
    is_put_when_forced: ClassVar[bool] = False
    #: What `parse` takes, such as `move X,Y`. If there is a hint, the options are only a shortlist.
    hint: ClassVar[str] = ""
    #: Whether the game master takes it. Its seat is then the side that it is about, whose orders may settle it.
    is_game_masters: ClassVar[bool] = False
    #: Whether it comes up only under some of its seat's orders. Advice to another seat then leaves it to doctrine.
    betrays_orders: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(eq=False, repr=False)(cls)

    @abstractmethod
    def seat(self) -> str: ...

    @abstractmethod
    def options(self, p: Position) -> Sequence[T]:
        """The legal answers. Never empty; if there is just one, nobody is asked."""

    def shortlist(self, p: Position, suggested: Iterable[T]) -> Sequence[T]:
        """What a person is offered, given the answers that doctrine thinks worth a look."""
        return self.options(p)

    def is_searched(self, answer: T) -> bool:
        """Whether best play tries this answer, besides doctrine's. Leave out those that only go round in circles."""
        return True

    def prompt(self, p: Position) -> str:
        return fill(self.question, vars(self))

    def cites(self) -> str:
        return self.rule

    def arises(self, p: Position) -> bool:
        """Whether an offer of it comes up at all."""
        return True

    def order(self, p: Position) -> T | NoOrder:
        """The scenario's answer, if it has one that is legal now."""
        return NO_ORDER

    def is_premise(self) -> bool:
        """Whether the scenario takes doctrine's answer for granted, so that advice starts at a later decision."""
        return False

    def spell(self, answer: T) -> str:
        """An answer as it is typed and stored: short, and different for each answer."""
        return words(answer)

    def parse(self, p: Position, text: str) -> T:
        """With a `hint`: read whatever `spell` writes, or raise `IllegalAnswer`."""
        raise NotImplementedError

    def label(self, p: Position, answer: T) -> str:
        """An answer in plain words, for a menu."""
        return self.spell(answer)

    def chance(self, p: Position, answer: T) -> float | None:
        """For an attack, its chance of success."""
        return None

    def pieces(self, answer: T) -> tuple[str, ...]:
        """The names of the shapes on the board that an answer is about."""
        return pieces_in(answer)

    def point(self, p: Position, answer: T) -> Point | None:
        """Where on the board an answer leads."""
        return None


class YesOrNo(Ask[bool]):
    declined = False

    def options(self, p: Position) -> Sequence[bool]:
        return False, True


Answerer = Callable[[Position, A], Any]


class Doctrine:
    """A built-in player: a function for each kind of `Ask`. It reads only what the asked seat may know."""

    def __init__(self, *, like: "Doctrine | None" = None) -> None:
        """It answers as the other does, until it is given its own answers."""
        self._answerers: dict[type, Answerer[Any]] = dict(like._answerers) if like else {}
        self._suggesters: dict[type, Answerer[Any]] = dict(like._suggesters) if like else {}
        self._constants: dict[type, object] = dict(like._constants) if like else {}

    def answers(self, kind: type[A]) -> Callable[[Callable[[Position, A], T]], Callable[[Position, A], T]]:
        def register(answerer: Callable[[Position, A], T]) -> Callable[[Position, A], T]:
            self._answerers[kind] = answerer
            self._constants.pop(kind, None)
            return answerer

        return register

    def always(self, kind: type[Ask[T]], answer: T) -> None:
        """Odds skip an offer that is always declined, and all the work of leading up to it."""
        self._answerers[kind] = lambda p, ask: answer
        self._constants[kind] = answer

    def takes_first(self, *kinds: type[Ask[Any]]) -> None:
        for kind in kinds:
            self.answers(kind)(lambda p, ask: ask.options(p)[0])

    def suggests(self, kind: type[A]) -> Callable[[Answerer[A]], Answerer[A]]:
        """Mark the function that gives an `Ask.shortlist` its promising answers."""

        def register(suggester: Answerer[A]) -> Answerer[A]:
            self._suggesters[kind] = suggester
            return suggester

        return register

    def answer(self, p: Position, ask: Ask[T]) -> T:
        answer: T = self._answerers[type(ask)](p, ask)
        return answer

    def shortlist(self, p: Position, ask: Ask[T]) -> Sequence[T]:
        suggester = self._suggesters.get(type(ask))
        return ask.shortlist(p, suggester(p, ask) if suggester else ())

    def declines(self, ask: Ask[Any]) -> bool:
        """Whether it passes this up wherever the battle stands, and no order could take it up."""
        if type(ask) not in self._constants or self._constants[type(ask)] != ask.declined:
            return False
        try:
            return ask.order(_Blindfold()) in (NO_ORDER, ask.declined)
        except _Looked:
            return False


class _Looked(Exception):
    pass


class _Blindfold:
    def __getitem__(self, part: Part[Any], /) -> NoReturn:
        raise _Looked


def bare_decision(p: Position, ask: Ask[T], doctrine: Doctrine) -> Decision[T]:
    """Just what is needed where no person will look."""
    options, answer = partial(doctrine.shortlist, p, ask), partial(doctrine.answer, p, ask)
    return Decision(ask.cites(), ask.seat(), "", options, answer, ask.order(p), ask.spell, ask=ask)


def full_decision(p: Position, ask: Ask[T], doctrine: Doctrine) -> Decision[T]:
    decision, listed = bare_decision(p, ask, doctrine), list[T]()

    def options() -> Sequence[T]:
        if not listed:
            listed.extend(doctrine.shortlist(p, ask))
        return listed

    decision.prompt, decision.options, decision.is_premise = ask.prompt(p), options, ask.is_premise()
    decision.label, decision.chance = partial(ask.label, p), partial(ask.chance, p)
    decision.pieces, decision.point = ask.pieces, partial(ask.point, p)
    decision.is_game_masters = ask.is_game_masters
    if ask.hint:
        decision.hint, decision.parse = ask.hint, partial(ask.parse, p)
    return decision
