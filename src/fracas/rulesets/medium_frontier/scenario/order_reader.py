"""Reads a combat's orders, refusing and leaving out those that no course of events could make legal."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from fracas.engine import Context, counted
from fracas.errors import FieldPath, unknown
from fracas.files.text import squashed
from fracas.names import respelt
from fracas.rulesets.medium_frontier.rules.legality import Move
from fracas.rulesets.medium_frontier.rules.orders import Orders
from fracas.rulesets.medium_frontier.rules.state import CHEMICAL, FACTORY, NONE, Beam, PlayerTurn, Sides, card_called
from fracas.rulesets.medium_frontier.rules.turn import NEW_FACTORY_CUBES
from fracas.rulesets.medium_frontier.scenario.fields import BeamEntry, CombatEntry, FormEntry

T = TypeVar("T")


class OrderReader:
    def __init__(self, turn: PlayerTurn, sides: Sides, field: FieldPath, context: Context, *, is_first: bool) -> None:
        self._turn, self._sides, self._field, self._context = turn, sides, field, context
        self._stacks = {name: slot.owner for name, slot in turn.slots.items() if not slot.spare}
        self._cards = {name: card.owner for name, card in turn.cards.items()}
        #: After another combat the factory could be anybody's.
        self._owners = self._stacks | self._cards | ({FACTORY: turn.factory.initial.owner} if is_first else {})
        may_build = bool(turn.action and turn.action.claim_jump)
        self._may_have_factory = turn.factory.initial.owner != NONE or may_build
        self._most_cubes = max(turn.factory.initial.cubes, NEW_FACTORY_CUBES * may_build)

    def read(self, entry: CombatEntry) -> Orders:
        entry = self._with_plain_names(entry)
        everyone = self._sides.players if entry.scripted is True else entry.scripted or ()
        form = tuple(filter(None, (self._move(name, order) for name, order in entry.form.items())))
        ram = {name: at for name, at in self._by_stack("ram", entry.ram) if self._is_target(("ram", name), name, at)}
        ground = {name: self._ground_targets(name, at) for name, at in self._by_stack("ground", entry.ground)}
        beams = self._beams(entry.beams)
        firing = {place: beam for place, beam in beams.items() if beam.at != NONE}
        jettison = dict(self._by_stack("jettison", entry.jettison))
        discard = self._listed("discard", entry.discard, self._is_card)
        acting = [*jettison, *discard, *(beam.by for beam in firing.values())]
        acting += [name for move in form for name in (move.source, move.target)]
        acting += [name for name, at in ram.items() if at != NONE] + [name for name, at in ground.items() if at]
        return Orders(
            scripted=frozenset(self._listed("scripted", everyone, self._is_player)),
            form=form,
            stay_out=self._listed("stay_out", entry.stay_out, self._may_stay_out),
            discard=tuple(self._turn.cards[name] for name in discard),
            jettison=jettison,
            thruster={s: card for s, card in self._by_stack("thruster", entry.thruster) if self._is_thruster(s, card)},
            ram=ram,
            miss=self._listed("miss", entry.miss, self._is_stack),
            ground=ground,
            evade=self._listed("evade", entry.evade, self._is_stack),
            beams=firing,
            hold_fire=tuple(beam.by for beam in beams.values() if beam.at == NONE),
            capture=entry.capture,
            pay=self._listed("pay", entry.pay, self._is_player),
            spoken_for=frozenset(acting),
        )

    def _with_plain_names(self, entry: CombatEntry) -> CombatEntry:
        plain, card, owner = self._plain, self._card_meant, self._owners.get
        forms = {
            name: order.model_copy(
                update={"cards": [card(each, owner(order.source), order.source) for each in order.cards]}
            )
            for name, order in entry.form.items()
        }
        return entry.model_copy(
            update={
                "form": forms,
                "stay_out": list(map(plain, entry.stay_out)),
                "discard": list(map(card, entry.discard)),
                "thruster": {name: card(plain(each), owner(name), name) for name, each in entry.thruster.items()},
                "ram": {name: plain(target) for name, target in entry.ram.items()},
                "ground": {name: list(map(plain, targets)) for name, targets in entry.ground.items()},
                "beams": [self._beam_meant(plain(beam.by), plain(beam.at)) for beam in entry.beams],
            }
        )

    def _card_meant(self, name: str, owner: str | None = None, stack: str = "") -> str:
        """Which `crew` is meant, if the order shows whose it is. Otherwise the name stays, and is refused."""
        cards = self._turn.cards
        name = respelt(name, [card.name for card in cards.values() if card.name != card.written_name])
        found = card_called(cards, name, *([owner] if owner else self._sides.players), stack=stack)
        return found[0].name if len(found) == 1 else name

    def _beam_meant(self, by: str, at: str) -> BeamEntry:
        """Either end of a beam shows whose the other is."""
        enemy_of = {player: self._sides.opponent(player) for player in self._sides.players}
        by = self._card_meant(by, enemy_of.get(self._owners.get(self._card_meant(at).removesuffix(".fuel"), "")))
        return BeamEntry.model_construct(by=by, at=self._card_meant(at, enemy_of.get(self._owners.get(by, ""))))

    def _plain(self, word: str) -> str:
        """`Factory` is `factory` and `ship.Fuel` is `ship.fuel`, unless a piece has that very name."""
        stack, dot, ending = word.rpartition(".")
        if word in self._stacks or card_called(self._turn.cards, word, *self._turn.players):
            return word
        if dot and squashed(ending) == "fuel":
            return f"{respelt(stack, self._stacks)}.fuel"
        return squashed(word) if squashed(word) in (FACTORY, NONE, CHEMICAL) else word

    def _refuse(self, where: FieldPath, cause: str, rule: str | None = None) -> bool:
        self._context.fault((*self._field, *where), cause, rule)
        return False

    def _listed(self, key: str, names: Sequence[str], is_right: Callable[[FieldPath, str], bool]) -> tuple[str, ...]:
        good: list[str] = []
        for place, name in enumerate(names):
            if name in good:
                self._refuse((key, place), f"{name} is there twice")
            elif is_right((key, place), name):
                good.append(name)
        return tuple(good)

    def _by_stack(self, key: str, orders: Mapping[str, T]) -> Iterator[tuple[str, T]]:
        return ((name, order) for name, order in orders.items() if self._is_stack((key, name), name))

    def _is_player(self, where: FieldPath, name: str) -> bool:
        return self._context.known((*self._field, *where), "player", name, self._turn.players)

    def _is_among(self, where: FieldPath, kind: str, name: str, owners: Mapping[str, str]) -> bool:
        if name not in owners:
            twins = [] if kind == "stack" else card_called(self._turn.cards, name, *self._turn.players)
            ambiguity = twins and f"say which {name} is meant: {' or '.join(card.name for card in twins)}"
            return self._refuse(where, ambiguity or unknown(kind, name, owners))
        if owners[name] not in self._sides.players and where[0] != "evade":
            return self._refuse(where, f"{name} is {owners[name]}'s, who has no part in this combat", "MF-7")
        return True

    def _is_stack(self, where: FieldPath, name: str) -> bool:
        return self._is_among(where, "stack", name, self._stacks)

    def _is_card(self, where: FieldPath, name: str) -> bool:
        return self._is_among(where, "card", name, self._cards)

    def _is_unit(self, where: FieldPath, name: str) -> bool:
        if name == FACTORY:
            return self._may_have_factory or self._refuse(where, "there is no factory", "MF-25")
        if name not in self._stacks:
            return self._refuse(where, unknown("stack", name, [*self._stacks, *[FACTORY] * self._may_have_factory]))
        return self._is_stack(where, name)

    def _are_enemies(self, where: FieldPath, name: str, target: str, rule: str) -> bool:
        """The factory may change hands, so whose it is must wait for the rehearsal."""
        owners = self._stacks | self._cards
        if FACTORY in (name, target) or owners[name] != owners[target]:
            return True
        return self._refuse(where, f"{name} and {target} are both {owners[name]}'s", rule)

    def _is_target(self, where: FieldPath, name: str, target: str, rule: str = "MF-21") -> bool:
        return target == NONE or (self._is_unit(where, target) and self._are_enemies(where, name, target, rule))

    def _ground_targets(self, name: str, targets: Sequence[str]) -> tuple[str, ...]:
        good = [target for target in targets if self._is_target(("ground", name), name, target, "MF-27")]
        return tuple(good[: good.index(NONE)] if NONE in good else good)

    def _may_stay_out(self, where: FieldPath, name: str) -> bool:
        if not self._is_unit(where, name):
            return False
        if self._stacks.get(name) == (defender := self._sides.defender):
            return self._refuse(where, f"{name} is the defender's, and all of {defender}'s units fight", "MF-8")
        return True

    def _is_thruster(self, stack: str, name: str) -> bool:
        where = ("thruster", stack)
        if name == CHEMICAL:
            return True
        if not self._is_card(where, name):
            return False
        if self._turn.cards[name].thrust is None or self._cards[name] != self._stacks[stack]:
            return self._refuse(where, f"{name} is not one of {self._stacks[stack]}'s thrusters", "MF-R3")
        return True

    def _move(self, name: str, order: FormEntry) -> Move | None:
        where = ("form", name)
        cards = [card for card in order.cards if self._is_card((*where, "cards"), card)]
        if not self._is_stack((*where, "from"), order.source):
            return None
        if name not in self._stacks:
            self._refuse(where, f'a stack cannot be called "{name}", since that name is taken')
        elif name == order.source:
            self._refuse(where, f"{name} cannot be formed from itself", "MF-R7")
        elif self._stacks[name] != self._stacks[order.source]:
            cause = f"{order.source} is {self._stacks[order.source]}'s, and {name} is {self._stacks[name]}'s"
            self._refuse(where, cause, "MF-R7")
        elif twice := [card for card in cards if cards.count(card) > 1]:
            self._refuse((*where, "cards"), f"{twice[0]} is there twice")
        else:
            return Move(order.source, name, tuple(self._turn.cards[card] for card in cards), order.fuel)
        return None

    def _beams(self, entries: Sequence[BeamEntry]) -> dict[int, Beam]:
        beams: dict[int, Beam] = {}
        for place, entry in enumerate(entries):
            where = ("beams", place)
            armed = self._is_weapon((*where, "by"), entry, list(beams.values()))
            target = self._beam_target((*where, "at"), entry.at)
            if armed and target and (target == NONE or self._are_enemies(where, entry.by, target, "MF-33")):
                beams[place] = Beam(entry.by, target)
        return beams

    def _is_weapon(self, where: FieldPath, entry: BeamEntry, earlier: list[Beam]) -> bool:
        """MF-31: one beam for each raygun, and one for each of the factory's cubes."""
        name, its_own = entry.by, [beam for beam in earlier if beam.by == entry.by]
        if name == FACTORY:
            if not self._is_unit(where, name):
                return False
            within = entry.at == NONE or sum(beam.at != NONE for beam in its_own) < self._most_cubes
            return within or self._refuse(where, f"the factory has only {counted(self._most_cubes, 'cube')}", "MF-31")
        if not self._is_card(where, name):
            return False
        if not self._turn.cards[name].raygun:
            return self._refuse(where, f"{name} is not a raygun", "MF-31")
        return not its_own or self._refuse(where, f"{name} can fire only once in a combat", "MF-31")

    def _beam_target(self, where: FieldPath, text: str) -> str | None:
        if text in (NONE, FACTORY):
            return text if text == NONE or self._is_unit(where, text) else None
        fuels = {f"{name}.fuel": owner for name, owner in self._stacks.items()}
        if text in self._stacks:
            self._refuse(where, f'a beam cannot aim at all of {text}: name one of its cards, or "{text}.fuel"', "MF-33")
        elif self._is_among(where, "target", text, fuels | self._cards):
            return text if text in self._cards else text.removesuffix(".fuel")
        return None
