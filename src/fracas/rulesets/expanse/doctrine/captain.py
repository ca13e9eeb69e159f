"""A doctrine that need not think the same question through twice."""

from collections.abc import Callable
from typing import Any, TypeVar

from fracas.engine import Ask, Doctrine, Position, query, remembered

A = TypeVar("A", bound=Ask[Any])


class Captain(Doctrine):
    def recalls(self, kind: type[A]) -> Callable[[Callable[[Position, A], object]], None]:
        """As `answers`, for a costly question that often comes again with the same fields and the same parts."""

        def register(answerer: Callable[[Position, A], object]) -> None:
            recall = query(remembered(lambda p, *fields: answerer(p, kind(*fields))))
            self.answers(kind)(lambda p, asked: recall(p, *vars(asked).values()))

        return register
