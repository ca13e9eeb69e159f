"""Best play between one side and the rest: expectiminimax with alpha-beta pruning, and mixes for secret choices."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from graphlib import TopologicalSorter
from operator import mul
from typing import NamedTuple

from fracas.advice.best_play.tree import Node, Tree
from fracas.analysis.budget import NEGLIGIBLE
from fracas.engine import Position
from fracas.engine.deadline import check_deadline
from fracas.engine.state import Snapshot

#: Numbers about an ending, or their means from a position on. The side wants the first high, and the rest want it low.
Figures = Sequence[float]
#: What one of the two answers to all the decisions that are taken at once.
Strategy = tuple[str, ...]

_ROUNDING = 1e-11
#: Only a path this long is taken for an endless loop. Any one path of a battle with many dice is unlikely.
_LONG_PATH = 100


class Play(NamedTuple):
    """One answer to each of the decisions that are taken at once. Mostly there is just one."""

    picks: tuple[tuple[Node, int], ...]
    leads_to: Node


class Solver:
    """Among answers that are equally good, the first is played, which is doctrine's."""

    def __init__(self, tree: Tree, side: str, figures: Callable[[Position], Figures]) -> None:
        self.tree, self._side, self._read = tree, side, figures
        #: The least and the most that the first figure can be, if that is known. There is no looking beyond them.
        self.limits = -math.inf, math.inf
        #: What is played at each decision that has been solved, and how often.
        self.played: dict[Node, list[tuple[float, Play]]] = {}
        # These end with one figure more: the chance of being cut short in a loop that luck can prolong for ever.
        self._exact: dict[Node, Figures] = {}
        #: For a decision that was pruned: that it is worth at least (1) or at most (-1) so much.
        self._bounds: dict[tuple[Node, int], Figures] = {}
        #: Among these answers, the one that was last best. Trying it first prunes more.
        self._refutations: dict[Sequence[str], int] = {}
        self._depth = 0

    def figures(self, node: Node, reach: float = 1, low: float = -math.inf, high: float = math.inf) -> Figures:
        """They are exact if the first is between `low` and `high`. Otherwise it is only known to be as far outside."""
        if (known := self._exact.get(node)) and known[-1] * reach < _ROUNDING:
            return known
        check_deadline()
        self._depth += 1
        try:
            return self._work_out(node, reach, low, high)
        finally:
            self._depth -= 1

    def _work_out(self, node: Node, reach: float, low: float, high: float) -> Figures:
        if not node.place or (reach < NEGLIGIBLE and self._depth > _LONG_PATH):
            found: Figures = [*self._read(Snapshot(node.values)), bool(node.place)]
        elif node.chances:
            rows = [self.figures(after, reach * chance) for chance, after in self._onward(node)]
            found = _mean(node.chances, rows)
        elif node.secret:
            self.played[node] = _weighted(*self._mixes(node, reach))
            found = self._after(self.played[node], reach)
        else:
            return self._choose(node, reach, low, high)
        self._exact[node] = found
        return found

    def _choose(self, node: Node, reach: float, low: float, high: float) -> Figures:
        for sign, edge in (1, high), (-1, low):
            if (bound := self._bounds.get((node, sign))) and sign * (bound[0] - edge) >= -_ROUNDING:
                return bound
        sign, best, chosen, window = 1 if self._is_ours(node) else -1, None, None, [low, high]
        first = self._refutations.get(node.spellings, 0) if math.isfinite(high if sign > 0 else low) else 0
        for branch in dict.fromkeys([first, *range(len(node.answers))]):
            play = Play(((node, branch),), self.tree.after(node, branch))
            found = self.figures(play.leads_to, reach, *window)
            if best is None or sign * (found[0] - best[0]) > _ROUNDING:
                best, chosen = found, play
                window = [max(low, best[0]), high] if sign > 0 else [low, min(high, best[0])]
                if window[1] - window[0] <= _ROUNDING or abs(best[0] - self.limits[sign > 0]) <= _ROUNDING:
                    break
        assert best and chosen
        if chosen.picks[0][1] != first and sign * (best[0] - (low if sign > 0 else high)) > 0:
            self._refutations[node.spellings] = chosen.picks[0][1]
        if low + _ROUNDING < best[0] < high - _ROUNDING:
            self._exact[node], self.played[node] = best, [(1, chosen)]
        else:
            self._bounds[node, 1 if best[0] >= high - _ROUNDING else -1] = best
        return best

    def _is_ours(self, node: Node) -> bool:
        return self.tree.battle.side_of(node.seat) == self._side

    def _plays(self, node: Node) -> Iterator[Play]:
        for branch in range(len(node.answers)):
            after = self.tree.after(node, branch)
            for picks, leads_to in self._plays(after) if node.secret and after.secret == node.secret else [((), after)]:
                yield Play(((node, branch), *picks), leads_to)

    def _onward(self, node: Node) -> list[tuple[float, Node]]:
        if node.chances:
            return [(chance, self.tree.after(node, branch)) for branch, chance in enumerate(node.chances)]
        return [(share, play.leads_to) for share, play in self.played[node]]

    def _after(self, played: Sequence[tuple[float, Play]], reach: float = 1) -> Figures:
        return _mean([share for share, _ in played], [self.figures(play.leads_to, reach) for _, play in played])

    def _mixes(self, node: Node, reach: float = 1) -> tuple[list[list[Play]], list[float], list[float]]:
        """The plays, in a row for each strategy of ours and a column for each of theirs, and how often each is used."""
        rows: dict[Strategy, list[Play]] = defaultdict(list)
        for play in self._plays(node):
            rows[tuple(each.spellings[branch] for each, branch in play.picks if self._is_ours(each))].append(play)
        payoffs = [[self.figures(play.leads_to, reach)[0] for play in row] for row in rows.values()]
        theirs = [[-payoff for payoff in column] for column in zip(*payoffs, strict=True)]
        return list(rows.values()), maximin(payoffs), maximin(theirs)

    def endings(self, root: Node) -> dict[Node, float]:
        """The chance of each. What they leave out is in endless loops."""
        self.figures(root)
        graph, waiting = dict[Node, list[tuple[float, Node]]](), [root]
        while waiting:
            if (node := waiting.pop()) not in graph:
                is_followed = node in self.played or (node.chances and len(node.after) == len(node.chances))
                graph[node] = self._onward(node) if is_followed else []
                waiting += [after for _, after in graph[node]]
        order = TopologicalSorter({node: [after for _, after in onward] for node, onward in graph.items()})
        reach = defaultdict(float, {root: 1.0})
        for node in reversed(list(order.static_order())):
            for share, after in graph[node]:
                reach[after] += share * reach[node]
        return {node: chance for node, chance in reach.items() if not node.place}

    def by_answer(self, root: Node) -> dict[str, tuple[Figures, float, Play]]:
        """For each answer to the wanted decision: its figures, how often best play gives it, and the likeliest play.

        Those who choose at the same time do not see it, so they play as they would have.
        """
        if not (root.spellings and any(node.is_wanted for node, _ in next(self._plays(root)).picks)):
            return {}
        rows, ours, theirs = self._mixes(root)
        found, often = dict[str, tuple[Figures, Play]](), defaultdict[str, float](float)
        for share, row in sorted(zip(ours, rows, strict=True), key=lambda pair: -pair[0]):
            figures = self._after(played := _weighted([row], [1], theirs))
            answer = next(node.spellings[branch] for node, branch in row[0].picks if node.is_wanted)
            often[answer] += share
            if answer not in found or figures[0] > found[answer][0][0] + _ROUNDING:
                found[answer] = figures, likeliest(played)
        return {answer: (figures, often[answer], play) for answer, (figures, play) in found.items()}


def _mean(shares: Sequence[float], rows: Sequence[Figures]) -> Figures:
    return [sum(map(mul, shares, column)) for column in zip(*rows, strict=True)]


def _weighted(rows: list[list[Play]], ours: Sequence[float], theirs: Sequence[float]) -> list[tuple[float, Play]]:
    plays = ((ours[n] * theirs[m], play) for n, row in enumerate(rows) for m, play in enumerate(row))
    return [(share, play) for share, play in plays if share > _ROUNDING]


def likeliest(played: Sequence[tuple[float, Play]]) -> Play:
    return max(played, key=lambda pair: pair[0])[1]


def maximin(payoffs: Sequence[Sequence[float]]) -> list[float]:
    """How often to play each row, so that the worst column pays most. It is the simplex method, with Bland's rule."""
    worst = [min(row) for row in payoffs]
    if max(worst) >= min(map(max, zip(*payoffs, strict=True))) - _ROUNDING:
        first = next(place for place, least in enumerate(worst) if least >= max(worst) - _ROUNDING)
        return [float(place == first) for place in range(len(payoffs))]
    import numpy as np

    table = np.array(payoffs, float)
    rows, columns = table.shape
    table = np.block(
        [[table - table.min() + 1, np.eye(rows), np.ones((rows, 1))], [-np.ones(columns), np.zeros(rows + 1)]]
    )
    basis = list(range(columns, columns + rows))
    while len(gaining := np.flatnonzero(table[-1, :-1] < -_ROUNDING)):
        column = table[:, gaining[0]].copy()
        row = min(np.flatnonzero(column[:-1] > _ROUNDING), key=lambda row: (table[row, -1] / column[row], basis[row]))
        pivot = table[row] / column[row]
        table -= np.outer(column, pivot)
        table[row], basis[row] = pivot, int(gaining[0])
    return [float(price / table[-1, -1]) * bool(price > _ROUNDING) for price in table[-1, columns:-1]]
