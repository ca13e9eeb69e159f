"""The one small language of conditions, goals and made-up facts: `winner == "me" and sum(ships.*.hits_taken) < 3`.

Python's own parser reads the text. Only the forms below are then given a meaning, and nothing is ever run as code.
"""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from enum import Enum
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from fracas.errors import unknown
from fracas.names import folded, respelt

MAX_LENGTH = 500
#: What a fact says when it has no value, even one that is otherwise a number, such as a place on a line.
NOBODY = "none"
#: Far past any figure in a game, and far below what would slow the arithmetic.
_LARGEST = 10**15

Reader = Callable[[str], Any]


class Sort(Enum):
    NUMBER = "a number"
    TRUTH = "true or false"
    TEXT = "a word"
    LIST = "a list"

    @classmethod
    def of(cls, value: object) -> "Sort":
        if isinstance(value, bool):
            return cls.TRUTH
        return cls.TEXT if isinstance(value, str) else cls.LIST if isinstance(value, tuple) else cls.NUMBER


class BadExpression(ValueError):
    """Its text says where the fault is, and what was perhaps meant."""


@dataclass(frozen=True)
class Expression:
    text: str
    sort: Sort
    #: Every name that it may read.
    names: tuple[str, ...]
    #: Its value, given the value of each name.
    value: Callable[[Reader], Any] = field(compare=False, repr=False)


def parse(text: str, samples: Mapping[str, object], words: Mapping[str, Collection[str]] | None = None) -> Expression:
    """`samples` has a value of the right sort for each name; `words`, for some names, all that they can be or hold."""
    if len(text) > MAX_LENGTH:
        raise BadExpression(f"an expression may have at most {MAX_LENGTH} characters")
    compiler = _Compiler(text, samples, words or {})
    term = compiler.whole()
    if term.sort is Sort.LIST:
        raise BadExpression("is a list: put it in sum(), min(), max(), count(), any() or all()")
    return Expression(text, term.sort, tuple(compiler.names), term.value)


def condition(
    text: str, samples: Mapping[str, object], words: Mapping[str, Collection[str]] | None = None
) -> Expression:
    if (expression := parse(text, samples, words)).sort is not Sort.TRUTH:
        raise BadExpression(f"is {expression.sort.value}, and should be true or false: compare it with something")
    return expression


class _Term(NamedTuple):
    sort: Sort
    value: Callable[[Reader], Any]
    #: The sort of a list's items.
    items: Sort | None = None
    #: All that it can be or hold, if that is known.
    words: Collection[str] = ()
    #: Whether it may be `NOBODY`, which can be compared with a number too.
    is_unsettled: bool = False


def _bounded(number: Any) -> Any:
    return max(-_LARGEST, min(_LARGEST, number))


def _amount(value: Any) -> Any:
    return 0 if isinstance(value, str) else value


def _ordering(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    return lambda one, other: not isinstance(one, str) and not isinstance(other, str) and compare(one, other)


def _dividing(divide: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    # A fact has a value at every ending, so a share of nothing is 0.
    return lambda above, below: divide(above, below) if below else 0


_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _dividing(operator.truediv),
    ast.FloorDiv: _dividing(operator.floordiv),
    ast.Mod: _dividing(operator.mod),
}
_ORDERINGS = {
    ast.Lt: _ordering(operator.lt),
    ast.LtE: _ordering(operator.le),
    ast.Gt: _ordering(operator.gt),
    ast.GtE: _ordering(operator.ge),
}
_FUNCTIONS: dict[str, tuple[Sort, Callable[[list[Any]], Any]]] = {
    "sum": (Sort.NUMBER, sum),
    "min": (Sort.NUMBER, lambda items: min(items, default=0)),
    "max": (Sort.NUMBER, lambda items: max(items, default=0)),
    "abs": (Sort.NUMBER, lambda items: abs(sum(items))),
    "count": (Sort.NUMBER, lambda items: sum(map(bool, items))),
    "any": (Sort.TRUTH, any),
    "all": (Sort.TRUTH, all),
}
_COUNTABLE = Sort.NUMBER, Sort.TRUTH
_KEYWORDS = {"and", "or", "not", "in", "if", "else"}
_CURLY_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")
_TOKEN = re.compile(r"""(?P<quoted>"[^"]*"|'[^']*')|`(?P<ticked>[^`]*)`|(?<![\w.])(?P<plain>[^\W\d]\w*(?:\.[\w*]+)*)""")
_WILD_STAR = re.compile(r"(?<!\.)\*.*|(?<=\.\*)[^.].*")


class _Compiler:
    def __init__(self, text: str, samples: Mapping[str, object], words: Mapping[str, Collection[str]]) -> None:
        self.names: dict[str, None] = {}
        self._text, self._samples, self._words = text.translate(_CURLY_QUOTES).strip(), samples, words
        self._as_typed = text.strip()
        #: Users' names hold spaces and hyphens, so each is blanked out for the parser, and found again by its place.
        self._written: dict[int, str] = {}
        self._blanked = self._blank_names()

    def _blank_names(self) -> str:
        text, blanked = self._text, ""
        while found := _TOKEN.search(text, len(blanked)):
            start, name = found.start(), found["ticked"] or _WILD_STAR.sub("", found["plain"] or "")
            end = found.end() if not found["plain"] else start + len(name := self._longest_name(start, name))
            blanked += text[len(blanked) : start]
            if found["quoted"]:
                self._written[start] = found["quoted"][1:-1]
                blanked += '"' + " " * (end - start - 2) + '"'
            elif found["plain"] and name.lower() in _KEYWORDS:
                blanked += name.lower()
            else:
                self._written[start] = name
                blanked += "_" * (end - start)
        return re.sub(r"\s", " ", blanked + text[len(blanked) :])

    def _longest_name(self, start: int, least: str) -> str:
        rest = self._as_typed[start:]
        fitting = (name for name in self._samples if len(name) > len(least) and rest.startswith(name))
        return max((name for name in fitting if not re.match(r"\w", rest[len(name) :])), key=len, default=least)

    def whole(self) -> _Term:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self._blanked, mode="eval").body
        except (SyntaxError, ValueError) as error:
            if single := re.search(r"(?<![=!<>])=(?!=)", self._blanked):
                raise self._fault(single.start(), "write == to compare") from None
            raise self._fault(
                (getattr(error, "offset", 0) or len(self._text)) - 1, "this is not an expression"
            ) from None
        try:
            return self._term(tree)
        except RecursionError:
            raise self._fault(0, "this is nested too deeply") from None

    def _fault(self, where: ast.expr | int, cause: str) -> BadExpression:
        return BadExpression(f"at character {(where if isinstance(where, int) else where.col_offset) + 1}: {cause}")

    def _term(self, node: ast.expr) -> _Term:
        match node:
            case ast.Constant(value=str()) if node.col_offset in self._written:
                return _constant(self._written[node.col_offset])
            case ast.Constant(value=int() | float() as number):
                return _constant(_bounded(number))
            case ast.Name() if node.col_offset in self._written:
                return self._name(node, self._written[node.col_offset])
            case ast.List(elts=items) | ast.Tuple(elts=items) if items:
                return self._list(items)
            case ast.Compare():
                return self._chain(node)
            case ast.Call(func=ast.Name(), args=[_, *_], keywords=[]):
                return self._call(node)
        return self._operation(node)

    def _operation(self, node: ast.expr) -> _Term:
        match node:
            case ast.UnaryOp(op=ast.Not()):
                inner = self._number(node.operand)
                return _Term(Sort.TRUTH, lambda read: not inner(read))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                inner, sign = self._number(node.operand), -1 if isinstance(node.op, ast.USub) else 1
                return _Term(Sort.NUMBER, lambda read: sign * inner(read))
            case ast.BinOp() if work := _ARITHMETIC.get(type(node.op)):
                left, right = self._number(node.left), self._number(node.right)
                return _Term(Sort.NUMBER, lambda read: _bounded(work(left(read), right(read))))
            case ast.BoolOp():
                join, terms = all if isinstance(node.op, ast.And) else any, list(map(self._number, node.values))
                return _Term(Sort.TRUTH, lambda read: join(term(read) for term in terms))
            case ast.IfExp():
                test, yes, no = map(self._number, (node.test, node.body, node.orelse))
                return _Term(Sort.NUMBER, lambda read: +(yes if test(read) else no)(read))
        raise self._fault(
            node, "an expression has only names, numbers, quoted words, + - * / // %, comparisons, and, or, not"
        )

    def _number(self, node: ast.expr) -> Callable[[Reader], Any]:
        if (term := self._term(node)).sort not in _COUNTABLE:
            raise self._fault(node, f"this is {term.sort.value}, where a number or a truth is needed")
        return lambda read: _amount(term.value(read))

    def _name(self, node: ast.expr, written: str) -> _Term:
        if written.lower() in ("true", "false"):
            return _constant(written.lower() == "true")
        if (name := respelt(written, self._samples)) in self._samples:
            self.names[name] = None
            sample, known = self._samples[name], self._words.get(name, ())
            return _Term(Sort.of(sample), lambda read: read(name), Sort.TEXT, known, sample == NOBODY and not known)
        if not (matches := [name for name in self._samples if fnmatchcase(name, written.replace("[", "[[]"))]):
            is_a_word = any(folded(written) == folded(word) for words in self._words.values() for word in words)
            raise self._fault(
                node, f'put the word "{written}" in quotes' if is_a_word else unknown("name", written, self._samples)
            )
        if len(sorts := {Sort.of(self._samples[name]) for name in matches}) > 1 and not sorts <= {*_COUNTABLE}:
            raise self._fault(node, f'"{written}" matches both numbers and words')
        self.names |= dict.fromkeys(matches)
        words = [word for name in matches for word in self._words.get(name, ())]
        return _Term(Sort.LIST, lambda read: tuple(map(read, matches)), sorts.pop(), words)

    def _list(self, nodes: list[ast.expr]) -> _Term:
        terms = list(map(self._term, nodes))
        for node, term in zip(nodes, terms, strict=True):
            self._check_alike(node, terms[0].sort, term.sort)
        return _Term(Sort.LIST, lambda read: tuple(term.value(read) for term in terms), terms[0].sort)

    def _check_alike(self, node: ast.expr, one: Sort | None, other: Sort | None) -> None:
        if not one or not other or Sort.LIST in (one, other) or (one is Sort.TEXT) != (other is Sort.TEXT):
            raise self._fault(node, f"{(one or Sort.LIST).value} cannot be compared with {(other or Sort.LIST).value}")

    def _chain(self, node: ast.Compare) -> _Term:
        links = list(map(self._comparison, [node.left, *node.comparators], node.ops, node.comparators))
        if len(links) == 1:
            return links[0]
        if any(link.sort is Sort.LIST for link in links):
            raise self._fault(node, "compare a list with one thing at a time")
        return _Term(Sort.TRUTH, lambda read: all(link.value(read) for link in links))

    def _comparison(self, left_node: ast.expr, how: ast.cmpop, right_node: ast.expr) -> _Term:
        left, right = self._term(left_node), self._term(right_node)
        self._check_words(left_node, right.words)
        self._check_words(right_node, left.words)
        if isinstance(how, ast.In | ast.NotIn):
            if right.sort is not Sort.LIST:
                raise self._fault(right_node, 'after "in" comes a list, such as ["a", "b"]')
            self._check_alike(left_node, left.sort, right.items)
            wanted = isinstance(how, ast.In)
            return _Term(Sort.TRUTH, lambda read: (_key(left.value(read)) in map(_key, right.value(read))) is wanted)
        if not any(one.is_unsettled and other.sort is Sort.NUMBER for one, other in ((left, right), (right, left))):
            self._check_alike(left_node, left.items if left.sort is Sort.LIST else left.sort, right.sort)
        if not (compare := _EQUALITIES.get(type(how)) or (right.sort is not Sort.TEXT and _ORDERINGS.get(type(how)))):
            raise self._fault(left_node, "compare words with == or !=, and numbers with those or < <= > >=")
        if left.sort is Sort.LIST:
            return _Term(
                Sort.LIST, lambda read: [compare(each, right.value(read)) for each in left.value(read)], Sort.TRUTH
            )
        return _Term(Sort.TRUTH, lambda read: compare(left.value(read), right.value(read)))

    def _check_words(self, node: ast.expr, words: Collection[str]) -> None:
        for item in node.elts if isinstance(node, ast.List | ast.Tuple) else [node]:
            word = self._written.get(item.col_offset) if isinstance(item, ast.Constant) else None
            if words and word is not None and folded(word) not in map(folded, words):
                raise self._fault(item, unknown("word", word, dict.fromkeys(words)))

    def _call(self, node: ast.Call) -> _Term:
        if (name := self._written.get(node.func.col_offset, "").lower()) not in _FUNCTIONS:
            raise self._fault(node, unknown("function", name, _FUNCTIONS))
        (sort, work), terms = _FUNCTIONS[name], list(map(self._term, node.args))
        for argument, term in zip(node.args, terms, strict=True):
            if (term.items if term.sort is Sort.LIST else term.sort) not in _COUNTABLE and name != "count":
                raise self._fault(argument, f"{name}() takes numbers or truths, not words")

        def value(read: Reader) -> Any:
            lists = (term.value(read) if term.sort is Sort.LIST else [term.value(read)] for term in terms)
            result = work([item if name == "count" else _amount(item) for items in lists for item in items])
            return +result if sort is Sort.NUMBER else result

        return _Term(sort, value)


def _constant(value: object) -> _Term:
    return _Term(Sort.of(value), lambda read: value, is_unsettled=value == NOBODY)


def _key(value: object) -> object:
    return folded(value) if isinstance(value, str) else value


_EQUALITIES: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: lambda one, other: one == other or _key(one) == _key(other),
    ast.NotEq: lambda one, other: one != other and _key(one) != _key(other),
}
