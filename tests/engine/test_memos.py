from random import Random
from types import SimpleNamespace

from fracas.engine import State, memos, remembered
from fracas.engine.referee import Sampler


def board_of(*names):
    state = State()
    parts = [state.part(name, 0) for name in names]
    return Sampler(SimpleNamespace(state=state), Random(0)), *parts


def test_a_reading_is_worked_out_again_only_when_a_part_that_it_reads_has_changed():
    t, hull, fuel = board_of("hull", "fuel")
    runs = []

    @remembered
    def doubled(p, part):
        runs.append(p[part])
        return 2 * p[part]

    for t[hull], t[fuel] in (1, 0), (1, 5), (2, 5), (1, 6):
        assert doubled(t, hull) == 2 * t[hull]
    assert runs == [1, 2]


def test_nested_readings_that_branch_on_their_parts_always_give_what_they_would_work_out(monkeypatch):
    monkeypatch.setattr(memos, "_MOST_ANSWERS", 40)
    t, *parts = board_of(*"abcde")

    @remembered
    def pointed_at(p, part):
        return p[parts[p[part]]]

    @remembered
    def twice(p):
        return pointed_at(p, parts[pointed_at(p, parts[0])])

    random = Random(1)
    for _ in range(2000):
        t[random.choice(parts)] = random.randrange(len(parts))
        assert twice(t) == twice(t.snapshot())
    assert sum(len(memo.answers) for memo in t.memos.by_call.values()) <= 40
