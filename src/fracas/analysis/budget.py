"""How much work odds may take."""

import math
import time
from collections.abc import Callable

from fracas.engine.deadline import check_deadline

#: Told how much of the work, or of the budget, is gone, from 0 to 1.
Progress = Callable[[float], None]

#: An endless loop is cut once less probability than this is still in it.
NEGLIGIBLE = 1e-13

#: Doctrine thinks for longer than a rule runs.
WORK_PER_DECISION = 2

_CLOCK_EVERY = 50


class OverBudget(Exception):
    pass


class Budget:
    """Counts work in units of about one run of a small rule, so that the same job always ends the same way.

    The clock is only a backstop, for rules that are far slower than that.
    """

    def __init__(self, work: float = math.inf, seconds: float = math.inf, progress: Progress | None = None) -> None:
        self.spent = 0.0
        self._work = work
        self._seconds = seconds
        self._progress = progress
        self._started = time.thread_time()
        self._next_look = 0.0

    def lift(self) -> None:
        self._work = self._seconds = math.inf

    def spend(self, work: float = 1) -> None:
        check_deadline()
        self.spent += work
        if self.spent >= self._next_look:
            self._next_look = self.spent + _CLOCK_EVERY
            gone = max(self.spent / self._work, (time.thread_time() - self._started) / self._seconds)
            if gone > 1:
                raise OverBudget
            if self._progress:
                self._progress(gone)
