"""Step 7: the engineer works through the losses that can be repaired."""

from collections.abc import Sequence

from fracas.engine import NO_ORDER, Board, Narrator, NoOrder, Position, narration, query, remembered, step
from fracas.rulesets.expanse.rules.asks import ShipAsk, tell_if_forbidden
from fracas.rulesets.expanse.rules.crew import attempt, guidance, skill
from fracas.rulesets.expanse.rules.rolls import THREE_DICE, Test, drama_die
from fracas.rulesets.expanse.rules.standing import is_active
from fracas.rulesets.expanse.rules.state import Job, Ship, Ships
from fracas.rulesets.expanse.rules.terms import REPAIRABLE, SERIOUS_LOSSES, Guided, Loss, Role

REPAIR_TN = 11
THRESHOLD = 5


def damage_control(t: Board, ships: Ships) -> None:
    t.subheading("EX-52", "Damage control")
    for ship in ships:
        _repair(t, ship)


@step("EX-52", "EX-R23")
def _repair(t: Board, ship: Ship) -> None:
    tell_if_forbidden(t, ship, "repair", "EX-52", ship.orders.repair)
    if not is_active(t, ship) or ship.effects.forbidden_by(t, "repair") or not (job := _next_job(t, ship)):
        return
    if gained := attempt(t, ship, Role.ENGINEER, _know_how(t, ship), "EX-52", "Damage control on {ship}"):
        t[ship.repair_progress] += gained
    if t[ship.repair_progress] >= _cost(ship, job):
        _finish(t, ship, job)
    if gained:
        _tell_of_progress(t, ship)


@narration
def _tell_of_progress(t: Narrator, ship: Ship) -> None:
    if t[ship.repair_progress]:
        t.tell("EX-R23", "{ship} has {progress} toward its next repair", ship=ship, progress=t[ship.repair_progress])


@query
@remembered
def _know_how(p: Position, ship: Ship) -> Test[int]:
    modifiers = *skill(p, ship, Role.ENGINEER), guidance(p, ship, Guided.DAMAGE_CONTROL)
    return Test(THREE_DICE, drama_die, modifiers, REPAIR_TN)


def _cost(ship: Ship, job: Job) -> int:
    return ship.options.serious_repair if job.loss in SERIOUS_LOSSES else THRESHOLD


@step("EX-52", "EX-R23")
def _finish(t: Board, ship: Ship, job: Job) -> None:
    """Spend progress on this job, and on the next if there is enough. With no next job, the surplus is lost."""
    _mend(t, ship, job)
    following = _next_job(t, ship)
    t[ship.repair_progress] = left = t[ship.repair_progress] - _cost(ship, job) if following else 0
    if following and left >= _cost(ship, following):
        _finish(t, ship, following)


def _next_job(t: Board, ship: Ship) -> Job | None:
    return t.ask(Repair(ship, jobs)) if (jobs := jobs_of(t, ship)) else None


def _mend(t: Board, ship: Ship, job: Job) -> None:
    if job.weapon:
        t[ship.weapons_offline] -= {job.weapon}
    elif job.loss is Loss.REACTOR_OFFLINE:
        t[ship.reactor_offline] = False
    else:
        t[ship.losses[job.loss]] -= 1
        if ship.options.loss_cap == "ever":
            t[ship.repaired] = tuple(sorted([*t[ship.repaired], job.loss]))
    t.tell("EX-52", "{ship} repairs {what}", ship=ship, what=_named(job))


@query
@remembered
def jobs_of(p: Position, ship: Ship) -> tuple[Job, ...]:
    """EX-53: never Collateral or Hull."""
    offline = p[ship.weapons_offline]
    jobs = [Job(Loss.REACTOR_OFFLINE)] * p[ship.reactor_offline]
    jobs += [Job(Loss.WEAPON_OFFLINE, name) for name in ship.weapons if name in offline]
    return (*jobs, *[Job(kind) for kind in REPAIRABLE if kind in ship.losses and p[ship.losses[kind]]])


class Repair(ShipAsk[Job | None]):
    rule = "EX-52"
    question = "{ship}: what does damage control work on?"

    jobs: tuple[Job, ...]

    def options(self, p: Position) -> Sequence[Job | None]:
        return *self.jobs, None

    def order(self, p: Position) -> Job | NoOrder | None:
        if (wanted := self.ship.orders.repair) is None:
            return NO_ORDER
        return next((job for kind in wanted for job in self.jobs if job.loss is kind), None)

    def spell(self, job: Job | None) -> str:
        return "nothing" if not job else f"weapon {job.weapon}" if job.weapon else job.loss

    def label(self, p: Position, job: Job | None) -> str:
        return _named(job) if job else "nothing"


def _named(job: Job) -> str:
    return job.weapon or ("its reactor" if job.loss is Loss.REACTOR_OFFLINE else f"a {job.loss.title()} loss")
