"""A small rule set that uses every hook for effects: archers shoot at each other, a volley each round."""

from dataclasses import dataclass, replace

from pydantic import Field

from fracas import engine as e
from fracas.engine.catalogue import HOOK_KINDS, Catalogue, Hook, Rule


class ArcherSpec(e.HasStatuses):
    arrows: e.Count = 1
    luck: e.Count = 0
    is_hidden: bool = False
    stands_in: str = ""


class Scenario(e.ScenarioModel):
    archers: dict[str, ArcherSpec]
    places: dict[str, e.HasTraits] = Field(default={})
    #: Whether an archer shoots until it hits.
    persists: bool = False


@dataclass(frozen=True, eq=False)
class Place:
    effects: e.Effects


@dataclass(frozen=True, eq=False)
class Archer:
    name: str
    effects: e.Effects
    wounds: e.Tally
    luck: e.Part


@e.rule("AR-1")
def shoot(t, hits, seat):
    return hits + t.roll(e.Check(e.Dice(1), needs=5), "AR-1", seat, "A shot")


@e.rule("AR-1")
def shoot_again(t, hits):
    return shoot(t, hits, None)


@e.step("AR-1")
def volley(t, archer, target, persists):
    if archer.effects.forbidden_by(t, "shoot"):
        return
    with t.acting(archer, on=target, range=3):
        arrows = [archer.name] * archer.effects.stat(t, "arrows", archer.effects.spec.arrows)
        if hits := t.repeat(shoot_again, 0, bool) if persists else t.each(shoot, 0, arrows):
            t.add(target.wounds, hits)
            t.happens("hit")


class Hooks(e.EffectHooks):
    def __init__(self, archers, places):
        self.archers, self.places = archers, places

    def carriers(self):
        return [*self.archers, *self.places.values()]

    def places_of(self, p, archer):
        return [self.places[name]] if (name := archer.effects.spec.stands_in) else []

    def audience(self, p, carrier):
        return e.only(carrier.effects.name) if getattr(carrier.effects.spec, "is_hidden", False) else e.EVERYONE

    def can_pay(self, p, archer, cost, amount):
        return p[archer.luck] >= amount

    def pay(self, t, archer, cost, amount):
        t[archer.luck] -= amount

    def inflict(self, t, archer, harm, amount):
        t.add(archer.wounds, amount)
        with t.acting(next(other for other in self.archers if other is not archer), on=archer):
            t.happens("hit")


class Shoot(e.Battle):
    def __init__(self, scenario, context):
        self.scenario, self.state, self.seats = scenario, (state := e.State()), tuple(scenario.archers)
        self.archers = [
            Archer(
                name,
                context.effects_of(state, ("archers", name), spec, name),
                state.tally(f"archers.{name}.wounds", 0),
                state.part(f"archers.{name}.luck", spec.luck),
            )
            for name, spec in scenario.archers.items()
        ]
        places = scenario.places.items()
        self.effect_hooks = Hooks(
            self.archers,
            {name: Place(context.effects_of(state, ("places", name), spec, is_place=True)) for name, spec in places},
        )

    def fight(self, t):
        for number in range(1, (self.scenario.rounds or 1) + 1):
            t.begin_round(number)
            for archer, target in self.archers, self.archers[::-1]:
                volley(t, archer, target, self.scenario.persists)
            if t.end_round():
                return

    def facts(self):
        parts = [part for archer in self.archers for part in (archer.wounds, archer.luck)]
        return {"winner": lambda p: "none"} | {part.name: lambda p, part=part: p[part] for part in parts}

    def view(self, p, seat):
        return [e.Note("Two archers")]


HOOKS = {
    "roll": {"AR-1": Hook("AR-1", "A shot")},
    "stat": {"arrows": Hook("AR-1", "Arrows in a volley")},
    "forbid": {"shoot": Hook("AR-1", "Shooting")},
    "on": {"round": Hook("AR-1", "A round begins"), "hit": Hook("AR-1", "A volley hits")},
    "cost": {"luck": Hook("AR-1", "Luck")},
    "inflicts": {"wounds": Hook("AR-1", "Wounds")},
    "reading": {"range": Hook("AR-1", "How far apart they stand")},
}
CATALOGUE = Catalogue("Archery", "", "", "", {"AR-1": Rule("AR-1", "Shooting", "1", "A 5 or 6 hits.")}, {}, HOOKS)

RULESET, UNDECLARED = (e.RuleSet("fracas.engine", Scenario, Shoot) for _ in range(2))
vars(RULESET)["catalogue"] = CATALOGUE
vars(UNDECLARED)["catalogue"] = replace(CATALOGUE, hooks={kind: {} for kind in HOOK_KINDS})
