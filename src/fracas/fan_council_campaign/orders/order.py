"""Every order that a sheet may give, and one row of a sheet once it is understood."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from fracas.engine import Keyword
from fracas.fan_council_campaign.world.values import ZERO
from fracas.files.text import squashed
from fracas.rulesets.fan_council.rules import terms
from fracas.rulesets.fan_council.rules.tables import INTELLIGENCE, SPECIAL_OPERATIONS
from fracas.rulesets.fan_council.rules.terms import UnitOrder, caption

COLUMNS = (
    "unit", "order", "target", "path", "bonus", "item", "name", "fp", "rp", "movement", "against", "options", "notes",
)  # fmt: skip

#: An order that the operation rules carry out. Here an `Order` is a row of a sheet.
Operation = terms.Order
#: The option that any order may have.
REPEAT = "repeat"


class Command(Keyword):
    """The orders that are neither an operation nor a unit's stance in one."""

    MOVE = "move"
    HUNTING = "hunting"
    OFFENSIVE_READY_RESERVE = "offensive-ready-reserve"
    DEFENSIVE_READY_RESERVE = "defensive-ready-reserve"
    UNPLANNED_REINFORCEMENT = "unplanned-reinforcement"
    GUERILLA_WARFARE = "guerilla-warfare"
    SCATTER = "scatter"
    SCUTTLE = "scuttle"
    LIFT_BLOCKADE = "lift-blockade"
    EXPLORATION = "exploration"
    SPLIT = "split"
    MERGE = "merge"

    BUILD = "build"
    TRAIN = "train"
    SALVAGE = "salvage"
    TRANSFER_TOKEN = "transfer-token"
    RESEARCH = "research"
    REPAIR = "repair"
    REQUEST_HPG = "request-hpg"
    INTERDICT = "interdict"
    LIFT_INTERDICTION = "lift-interdiction"
    WAIVE_PENALTY = "waive-penalty"

    ALLY = "ally"
    BREAK_ALLIANCE = "break-alliance"
    TRADE = "trade"
    CANCEL_TRADE = "cancel-trade"
    PAY = "pay"
    MESSAGE = "message"
    PASSAGE = "passage"
    RELEASE = "release"


class BioProject(Keyword):
    """The biological weapons path (FC-124)."""

    QUARANTINE = "quarantine"
    IDENTIFY_AGENT = "identify-agent"
    DEVELOP_CURE = "develop-cure"
    APPLY_CURE = "apply-cure"
    LAUNCH_BW_PROGRAM = "launch-bw-program"
    MANUFACTURE_BW_TOKEN = "manufacture-bw-token"
    CREATE_NEW_RECIPE = "create-new-recipe"
    ENHANCED_DURATION = "enhanced-duration"
    ENHANCED_SPREAD = "enhanced-spread"
    ENHANCED_STRENGTH = "enhanced-strength"
    DEVELOP_RULE = "develop-rule"
    DEVELOP_FEATURE = "develop-feature"


class Mode(Keyword):
    """How a force crosses others' space. Left blank, it is allied among allies and hostile elsewhere."""

    HOSTILE = "hostile"
    ALLIED = "allied"
    CLANDESTINE = "clandestine"
    IMPROVED_CLANDESTINE = "improved-clandestine"


Kind = Command | BioProject | Operation | UnitOrder

KINDS: tuple[Kind, ...] = (Command.MOVE, *UnitOrder, *Operation, *list(Command)[1:], *BioProject)
READY_RESERVES = (Command.OFFENSIVE_READY_RESERVE, Command.DEFENSIVE_READY_RESERVE)
RESERVES = (*READY_RESERVES, Command.UNPLANNED_REINFORCEMENT)
REGROUPING = (Command.SPLIT, Command.MERGE)
#: What a unit may be named in besides its one order of the turn.
TAKE_NO_TIME = (
    *REGROUPING, Command.BUILD, Command.TRANSFER_TOKEN, Command.LIFT_BLOCKADE, BioProject.MANUFACTURE_BW_TOKEN,
)  # fmt: skip
SPYING = tuple(INTELLIGENCE)
MISSIONS = tuple(SPECIAL_OPERATIONS)
#: The orders that start an operation in the combat step.
ATTACKS = tuple(kind for kind in Operation if kind not in (*SPYING, *MISSIONS, Operation.BLOCKADE_RUNNING))
#: The attacks on a hex's own wealth and secrets, which its owner always defends.
ON_THE_HEX = (
    Operation.RECON_RAID, Operation.NAVAL_RECON, Operation.RESOURCE_RAID, Operation.DESTROY_RESOURCES_RAID,
    Operation.COMMERCE_DISRUPTION, Operation.BLOCKADE,
)  # fmt: skip
AGAINST_A_BLOCKADE = (Operation.NAVAL_ENGAGEMENT, Operation.BREAK_INTERDICTION, Operation.BLOCKADE)
#: The prize of a Trial that is the hex itself.
WORLD = "world"
#: FC-125
PIRATE_RAIDS = (Operation.RESOURCE_RAID, Operation.DESTROY_RESOURCES_RAID, Operation.RECON_RAID, Operation.NAVAL_RECON)
SUPPORT = (UnitOrder.GROUND_SUPPORT, UnitOrder.OFFENSIVE_INTERDICTION)
#: The attacks that such units join.
SUPPORTED = (
    Operation.INVASION, Operation.BATTLE, Operation.TRIAL, Operation.RECON_RAID, Operation.RESOURCE_RAID,
    Operation.DESTROY_RESOURCES_RAID,
)  # fmt: skip

_ALSO_CALLED: dict[str, Kind] = {
    "Defence": UnitOrder.DEFENSE,
    "Defend": UnitOrder.DEFENSE,
    "Defensive Patrol": UnitOrder.PATROL,
    "Movement": Command.MOVE,
    "Hunt": Command.HUNTING,
    "Guerrilla Warfare": Command.GUERILLA_WARFARE,
    "Guerrilla Hunt": Operation.GUERILLA_HUNT,
    "Sabotage": Operation.SABOTAGE_HEX_ELEMENT,
    "Counterintelligence": Operation.COUNTERINTELLIGENCE_OPERATIONS,
    "Attack Special Forces Team": Operation.ATTACK_ENEMY_SF_TEAM,
    "Assassination/Kidnapping": Operation.ASSASSINATION,
    "Investigate": Operation.INVESTIGATION,
    "Interdiction": Command.INTERDICT,
    "Explore": Command.EXPLORATION,
}
#: The rulebook's names for a move that says how it crosses others' space.
MOVES_BY_NAME = {squashed(f"{mode} {territory} movement"): mode for mode in Mode for territory in ("", "territory")}
KINDS_BY_NAME: dict[str, Kind] = {
    **{squashed(kind): kind for kind in KINDS},
    **{squashed(name): kind for name, kind in _ALSO_CALLED.items()},
    **dict.fromkeys(MOVES_BY_NAME, Command.MOVE),
}


def kind_in(cells: Mapping[str, str]) -> Kind | None:
    return KINDS_BY_NAME.get(squashed(cells.get("order", "")))


@dataclass(eq=False)
class Order:
    faction: str
    row: int
    kind: Kind
    unit: str = ""
    #: The target, where it is a hex, and where it is a name.
    hex: str = ""
    target: str = ""
    path: tuple[str, ...] = ()
    bonus: int = 0
    item: str = ""
    name: str = ""
    fp: Fraction | None = None
    rp: Fraction | None = None
    mode: Mode | None = None
    against: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    notes: str = ""
    #: Whether it is given again next turn, if its faction sends no sheet.
    repeats: bool = False
    #: What it costs: MP, RP, and FP of banked salvage.
    mp: Fraction = ZERO
    cost: Fraction = ZERO
    salvage: Fraction = ZERO
    #: The rule that sets its price.
    rule: str = "FC-R112"
    #: The unit that hunters have found, by its true name.
    quarry: str = ""
    #: The PF that it takes for the turn.
    facility: str = ""
    #: What else the sheet's author should know of how it was read.
    remarks: list[str] = field(default_factory=list)

    @property
    def aim(self) -> str:
        return " ".join(filter(None, (self.target, self.item, self.hex)))

    @property
    def uses_a_pirate_point(self) -> bool:
        always = self.kind in (Operation.NAVAL_RECON, Operation.PLANNED_NAVAL_ENGAGEMENT)
        return always or "pirate_transit" in self.options

    @property
    def unseen(self) -> bool:
        return self.mode in (Mode.CLANDESTINE, Mode.IMPROVED_CLANDESTINE)

    def echo(self) -> list[str]:
        """Its row, its words, its MP and its RP."""
        price = [_told(self.cost)] * bool(self.cost) + [f"{_told(self.salvage)} FP of salvage"] * bool(self.salvage)
        return [str(self.row), str(self), _told(self.mp) * bool(self.mp), " + ".join(price)]

    def __str__(self) -> str:
        """The order as it was understood."""
        options = (spoken(key) + ("" if value is True else f" {_told(value)}") for key, value in self.options.items())
        parts = (
            f"{self.unit}: " * bool(self.unit) + caption(self.kind),
            self.bonus and f"+{self.bonus}",
            self.fp and f"{_told(self.fp)} FP",
            self.item,
            self.name and f'"{self.name}"',
            self.target and f"target {self.target}",
            self.rp and f"{_told(self.rp)} RP",
            self.hex and f"at {self.hex}",
            self.against and f"against {self.against}",
            self.path[1:] and "by " + " ".join(self.path),
            *options,
            *self.remarks,
            self.repeats and "repeating",
        )
        return ", ".join(str(part) for part in parts if part)


def spoken(option: str) -> str:
    return option.replace("_", " ")


def _told(value: object) -> str:
    return f"{float(value):.12g}" if isinstance(value, Fraction) else str(value)
