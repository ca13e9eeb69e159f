"""The sentences that odds lead with: who wins, and the answer to the players' usual question."""

from collections.abc import Collection, Mapping

from fracas.analysis.derived import RESULT
from fracas.analysis.measures import Vocabulary
from fracas.engine import Battle, Clause, Formula, Value, words
from fracas.engine.stakes import DRAWN, UNFINISHED
from fracas.reports.document import percent

_ENDINGS = {UNFINISHED: "the fight is left unfinished", DRAWN: "it is drawn"}

#: The probability of each value.
Shares = Mapping[Value, float]


class Answer:
    """It costs more facts, so it says only as much as the facts that were asked for lead one to expect."""

    def __init__(self, battle: Battle, asked: Collection[str]) -> None:
        known, stakes = battle.facts(), battle.stakes()
        leading = {line.fact for line in battle.headlines() if line.fact in known}
        clauses = stakes.answer() if asked and leading <= set(asked) else ()
        self._sides, self._says_who_wins = stakes.sides, "winner" in leading
        self._clauses = {_key(n): each for n, each in enumerate(clauses) if set(each.formula.names) <= set(known)}
        #: What must be read at each ending, by keys that no fact has.
        self.formulas: dict[str, Formula] = {key: clause.formula for key, clause in self._clauses.items()}
        if "winner" in asked and RESULT not in known:
            self.formulas[_key(RESULT)] = Vocabulary.of(battle).formula(RESULT)

    def no_winner(self, found: Mapping[str, Shares]) -> dict[str, float]:
        """The endings that nobody wins, by what to call them."""
        return {str(name): p for name, p in found.get(_key(RESULT), {}).items() if name not in self._sides}

    def text(self, found: Mapping[str, Shares], given: str, *, is_sampled: bool) -> str:
        about = "about " * is_sampled
        usual = [_said(clause, found[key], about) for key, clause in self._clauses.items()]
        results = sorted(found.get(_key(RESULT), {}).items(), key=lambda pair: -pair[1]) if self._says_who_wins else []
        wins = [
            f"{self._happens(str(result))} {about}{percent(min(p, 1))}" + " of the time" * (place == 0)
            for place, (result, p) in enumerate(results)
        ]
        # A side's name keeps its case, so each sentence starts with a word of ours.
        leads = f"Given {given}," if given else "Here", "All told,"
        said = [parts for parts in (usual, wins) if parts]
        return " ".join(f"{lead} {_joined(parts)}." for lead, parts in zip(leads, said, strict=False))

    def _happens(self, result: str) -> str:
        return f"{result} wins" if result in self._sides else _ENDINGS.get(result, "nobody wins")


def _key(name: object) -> str:
    return f"\0{name}"


def _said(clause: Clause, shares: Shares, about: str) -> str:
    figure = sum(float(value) * p for value, p in shares.items())
    is_chance = all(isinstance(value, bool) for value in shares)
    return f"{clause.before} {about}{percent(min(figure, 1)) if is_chance else words(round(figure, 1))}{clause.after}"


def _joined(parts: list[str]) -> str:
    return ", ".join([*parts[:-1], f"and {parts[-1]}"]) if len(parts) > 1 else parts[0]
