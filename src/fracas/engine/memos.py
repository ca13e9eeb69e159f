"""Remembers what a costly reading of the position came to, by the values of the parts that it reads."""

from collections.abc import Callable, Sequence
from functools import wraps
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

if TYPE_CHECKING:
    from fracas.engine.state import Part, Position

T = TypeVar("T")
P = ParamSpec("P")

# It bounds the memory. Past it a battle forgets everything, and soon learns again what matters.
_MOST_ANSWERS = 150_000
_UNKNOWN = object()


class _Memo:
    """One call's answers. Its key takes in every part that the call has been seen to read, in any position."""

    __slots__ = "answers", "indices", "key"

    def __init__(self, indices: frozenset[int]) -> None:
        self.indices = indices
        self.key: Callable[[Sequence[object]], object] = itemgetter(*indices) if indices else len
        self.answers: dict[object, Any] = {}


_BLANK = _Memo(frozenset())


class Memos:
    """All that one battle remembers."""

    def __init__(self) -> None:
        self.by_call: dict[object, _Memo] = {}
        self._count = 0

    def learn(
        self, function: Callable[..., Any], args: tuple[object, ...], values: Sequence[object]
    ) -> tuple[_Memo, Any]:
        answer = function(watcher := _Watcher(self, values), *args)
        if (count := self._count + 1) > _MOST_ANSWERS:
            self.by_call, count = {}, 1
        memo = self.by_call.get((function, args), _BLANK)
        if memo is _BLANK or not watcher.indices <= memo.indices:
            memo = self.by_call[function, args] = _Memo(memo.indices | watcher.indices)
        memo.answers[memo.key(values)], self._count = answer, count
        return memo, answer


class _Watcher:
    """A position that notes which parts are read."""

    __slots__ = "indices", "memos", "values"

    def __init__(self, memos: Memos, values: Sequence[object]) -> None:
        self.memos, self.values, self.indices = memos, values, set[int]()

    def __getitem__(self, part: "Part[Any]", /) -> Any:
        self.indices.add(part.index)
        return self.values[part.index]


def remembered(function: Callable[Concatenate["Position", P], T]) -> Callable[Concatenate["Position", P], T]:
    """Mark a costly function of the position that often meets the same parts again, as doctrine's arithmetic does.

    As with `functools.cache`, equal values are the same, and nobody may change the result.
    """

    @wraps(function)
    def through(p: Any, /, *args: P.args, **kwargs: P.kwargs) -> Any:
        memos: Memos | None = getattr(p, "memos", None)
        if memos is None or kwargs:
            return function(p, *args, **kwargs)
        memo = memos.by_call.get((function, args), _BLANK)
        if (answer := memo.answers.get(memo.key(p.values), _UNKNOWN)) is _UNKNOWN:
            memo, answer = memos.learn(function, args, p.values)
        if type(p) is _Watcher:
            p.indices |= memo.indices
        return answer

    return through
