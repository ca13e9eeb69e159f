"""The border between a user's file and a rule set: what every scenario has, and where faults are collected."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic.json_schema import SkipJsonSchema

from fracas.engine.effects.carriers import Effects
from fracas.engine.effects.fields import Definitions, HasTraits
from fracas.engine.help import about, common
from fracas.engine.schema import IN_TEXT, Model, Name, Number, Rounds
from fracas.engine.state import State
from fracas.errors import BadInput, Fault, FieldPath, unknown

if TYPE_CHECKING:
    from fracas.engine.effects.binding import Binder


class _Heading(Model):
    ruleset: str
    title: str = common("What reports call the fight", "")
    rounds: Rounds | None = about("The most rounds to fight", None)


class ScenarioModel(Definitions, _Heading):
    """What every scenario has. A rule set adds its `options` and its own tables."""

    worth: dict[Annotated[Name, IN_TEXT], Number] = about("What pieces, and victory, are worth to their side", {})
    doctrines: dict[Annotated[Name, IN_TEXT], Name] = about("By side, its built-in player: standard or expert", {})
    #: By piece and then by dotted path, what earlier battles have used up. Only rest, repair and reloading read it.
    full_strength: SkipJsonSchema[dict[str, dict[str, Any]]] = {}  # noqa: RUF012 (pydantic copies it)

    def completed(self, context: "Context") -> Self:
        """With the names that it only implies, or that other files hold, so that those are matched too."""
        return self


class Context:
    """What a rule set may use while it sets up a battle: the scenario's other files, and a place for faults."""

    def __init__(self, read_file: Callable[[str], bytes]) -> None:
        self._read_file = read_file
        self.files: dict[str, bytes] = {}
        self.faults: list[Fault] = []
        self.warnings: list[Fault] = []
        #: There is none until something has an effect, so that other scenarios pay nothing for them.
        self.binder: Binder | None = None
        self.make_binder: Callable[[], Binder] | None = None
        self._unadopted: list[tuple[Effects, State]] = []

    def fresh(self) -> "Context":
        """For a trial, whose faults are not kept."""
        return Context(self._read_file)

    def fault(self, field: FieldPath, cause: str, rule: str | None = None) -> None:
        self.faults.append(Fault(cause, field, rule))

    def warn(self, field: FieldPath, cause: str, rule: str | None = None) -> None:
        self.warnings.append(Fault(cause, field, rule))

    def known(self, field: FieldPath, kind: str, name: str, names: Iterable[str], rule: str | None = None) -> bool:
        """Whether a name is one of these. If it is not, that is a fault."""
        if name not in (names := list(names)):
            self.fault(field, unknown(kind, name, names), rule)
        return name in names

    def read(self, field: FieldPath, name: str) -> bytes | None:
        """A file that the scenario names. It is kept with the scenario, so that a saved game needs no other file."""
        try:
            self.files[name] = self._read_file(name)
        except BadInput as error:
            self.faults += [Fault(f"{name}: {fault.cause}", field) for fault in error.faults]
        return self.files.get(name)

    def effects_of(
        self, state: State, path: FieldPath, spec: HasTraits, side: str | None = None, *, is_place: bool = False
    ) -> Effects:
        """For the piece, weapon or place whose table is at this path. Keep it in the piece's field `effects`."""
        self._unadopted.append((effects := Effects(path, str(path[-1]), side, spec, is_place), state))
        if not self.binder and self.make_binder and (spec.traits or getattr(spec, "statuses", ())):
            self.binder = self.make_binder()
        while self.binder and self._unadopted:
            self.binder.adopt(*self._unadopted.pop(0))
        return effects

    def stop_if_faulty(self) -> None:
        """Call this before work that the faults so far would make meaningless."""
        if self.faults:
            raise BadInput(*self.faults)
