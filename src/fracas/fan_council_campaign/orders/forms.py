"""What each order takes (FC-R112). Anything else on its row would have no effect, and is refused."""

from collections.abc import Mapping
from typing import NamedTuple

from fracas.engine import Keyword
from fracas.fan_council_campaign.orders.order import RESERVES, BioProject, Command, Kind, Operation
from fracas.fan_council_campaign.world.terms import HPGS, Facility, Feature, RecipeRule
from fracas.files.sheets import heading_key
from fracas.rulesets.fan_council.rules.terms import MISSIONS_IN_FIGHTS, MUSTERING_RAIDS, Token, UnitOrder, UnitType

#: The fields of an order that a row fills, each with its column. `notes` are free on every row.
FIELDS = {
    "unit": "unit", "hex": "target", "target": "target", "path": "path", "bonus": "bonus", "item": "item",
    "name": "name", "fp": "fp", "rp": "rp", "mode": "movement", "against": "against",
}  # fmt: skip


class Target(Keyword):
    """What the words in the `target` column name, where they are not a hex or a world."""

    UNIT = "unit"
    VIP = "vip"
    FACTION = "faction"
    SECOND_HEX = "second-hex"
    SUBJECT = "subject"
    #: They stand for the `item`, as in `0304 mf`.
    ITEM = "item"


class Form(NamedTuple):
    fields: tuple[str, ...] = ()
    target: Target | None = None
    options: tuple[str, ...] = ()

    def takes(self, field: str) -> bool:
        return self.target is not None if field == "target" else field in self.fields

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that it reads, besides `order` and `notes`."""
        columns = dict.fromkeys(column for field, column in FIELDS.items() if self.takes(field))
        return (*columns, "options") if self.options else tuple(columns)


#: What any row that may fight can say for its whole side.
STANDING_ORDERS = (
    "commit", "retreat_below", "surrender_below", "on_twelve", "prisoners", "scatter", "target_jumpships",
)  # fmt: skip
_RECIPE = ("duration", "spread", "strength", *map(heading_key, (*RecipeRule, *Feature)))

_MOVES = ("unit", "hex", "path", "mode")
_ATTACKS = (*_MOVES, "against")
_MISSION = ("unit", "hex", "path", "bonus")
_ON_THE_MOVE = (*STANDING_ORDERS, "pirate_transit")
_ATTACKING = (*_ON_THE_MOVE, "in_air")
_RAIDING = (*_ATTACKING, "on_intercept")
_JOINTLY = ("joint", "commander")
_IN_BATTLE = (*_ATTACKING, *_JOINTLY, "exchanges")
_AT_A_FACTION = Form(target=Target.FACTION)
_AT_A_PF = Form(("hex",), options=("pf",))
_PROJECT = Form(("hex", "item"), Target.ITEM, ("pf",))

FORMS: Mapping[Kind, Form] = {
    # Moving and fighting
    **dict.fromkeys((Command.MOVE, UnitOrder.HOLD), Form(_MOVES, options=(*_ON_THE_MOVE, "guerilla"))),
    Command.SCATTER: Form(_MOVES, options=(*(key for key in _ON_THE_MOVE if key != "scatter"), "guerilla")),
    UnitOrder.DEFENSE: Form(_MOVES, options=(*_ON_THE_MOVE, "guerilla", "in_air")),
    **dict.fromkeys(
        (UnitOrder.GROUND_SUPPORT, UnitOrder.DEFENSIVE_INTERDICTION, UnitOrder.OFFENSIVE_INTERDICTION),
        Form(_MOVES, options=_ON_THE_MOVE),
    ),
    UnitOrder.PATROL: Form(_MOVES, Target.SECOND_HEX, _ON_THE_MOVE),
    Command.SCUTTLE: Form(_MOVES, options=(*_ON_THE_MOVE, "round")),
    Operation.BLOCKADE_RUNNING: Form(_MOVES, options=STANDING_ORDERS),
    **dict.fromkeys(RESERVES, Form(_MOVES, options=("pirate_transit",))),
    Command.HUNTING: Form(("unit", "mode", "bonus"), Target.UNIT, (*_ON_THE_MOVE, "exchanges", "at")),
    Command.GUERILLA_WARFARE: Form(("unit",)),
    Command.SPLIT: Form(("unit", "fp", "name")),
    Command.MERGE: Form(("unit",), Target.UNIT),
    Command.LIFT_BLOCKADE: Form(("unit", "hex")),
    **dict.fromkeys((*MUSTERING_RAIDS, Operation.NAVAL_RECON), Form(_ATTACKS, options=_RAIDING)),
    Operation.DESTROY_RESOURCES_RAID: Form((*_ATTACKS, "item"), Target.ITEM, _RAIDING),
    Operation.PIRATE_BASE: Form(_MOVES, options=_RAIDING),
    Operation.PLANNED_NAVAL_ENGAGEMENT: Form(_ATTACKS, Target.UNIT, _ATTACKING),
    **dict.fromkeys(
        (Operation.BATTLE, Operation.NAVAL_ENGAGEMENT, Operation.BLOCKADE, Operation.CASTLE_ASSAULT),
        Form(_ATTACKS, options=_IN_BATTLE),
    ),
    Operation.INVASION: Form(_ATTACKS, options=(*_IN_BATTLE, "guerilla")),
    Operation.TRIAL: Form((*_ATTACKS, "item", "rp"), options=(*_IN_BATTLE, "zellbrigen")),
    **dict.fromkeys(
        (Operation.BREAK_INTERDICTION, Operation.COMMERCE_DISRUPTION, Operation.GUERILLA_HUNT),
        Form(_ATTACKS, options=(*_ATTACKING, *_JOINTLY)),
    ),
    Operation.BOARDING: Form(_ATTACKS, Target.UNIT, (*_IN_BATTLE, "chemical")),
    Operation.SCUTTLE_WRECK: Form(_MOVES, Target.UNIT, ("pirate_transit",)),
    Operation.TOKEN_STRIKE: Form((*_ATTACKS, "item"), Target.UNIT, ("use", "round", "pirate_transit")),
    # Intelligence
    Operation.PLANETARY_GARRISON_POSTING: Form(("hex", "bonus"), options=("departing",)),
    **dict.fromkeys(
        (Operation.OPERATIONAL_ORDERS, Operation.FORMATION_LOCATION), Form(("hex", "bonus"), Target.UNIT, ("previous",))
    ),
    Operation.VIP_LOCATION: Form(("bonus",), Target.VIP, ("previous",)),
    Operation.INDUSTRIAL_ESPIONAGE: Form(("bonus", "item"), Target.FACTION, ("small",)),
    **dict.fromkeys(
        (Operation.TURN_AGENT, Operation.DISSEMINATE_FOREIGN_DISINFORMATION), Form(("bonus",), Target.FACTION)
    ),
    Operation.DISSEMINATE_DOMESTIC_DISINFORMATION: Form(("unit", "hex", "bonus"), Target.UNIT),
    Operation.INVESTIGATION: Form(("hex", "bonus"), Target.SUBJECT),
    Operation.COUNTERINTELLIGENCE_OPERATIONS: Form(("bonus",)),
    Command.EXPLORATION: Form(_MOVES),
    # Special Forces
    **dict.fromkeys(
        (
            Operation.PROTECT_HEX_ELEMENT, Operation.TERRORISM, Operation.INCITE_REVOLT, Operation.DISRUPT_RESEARCH,
            Operation.DISRUPT_COMMUNICATIONS_STRATEGIC,
        ),
        Form(_MISSION),
    ),
    **dict.fromkeys(MISSIONS_IN_FIGHTS, Form((*_MISSION, "against"), options=("round",))),
    Operation.SABOTAGE_HEX_ELEMENT: Form((*_MISSION, "item"), Target.ITEM),
    Operation.PROTECT_VIP: Form(_MISSION, Target.VIP),
    **dict.fromkeys((Operation.ASSASSINATION, Operation.KIDNAPPING), Form(_MISSION, Target.VIP, ("chemical",))),
    Operation.ATTACK_ENEMY_SF_TEAM: Form(_MISSION, Target.UNIT, ("chemical",)),
    # Industry. A Build takes only some of these, by its item: see `BUILD_FIELDS`.
    Command.BUILD: Form(("unit", "hex", "item", "name", "fp", "rp"), Target.ITEM, ("quality",)),
    Command.TRAIN: Form(("unit",), options=(*STANDING_ORDERS, "guerilla")),
    Command.SALVAGE: Form(("unit", "fp", "rp"), Target.UNIT),
    Command.TRANSFER_TOKEN: Form(("unit", "item"), Target.UNIT),
    Command.RESEARCH: Form(("hex", "item", "name"), Target.ITEM),
    Command.REPAIR: Form(("hex",)),
    Command.REQUEST_HPG: Form(("hex", "item", "rp"), Target.ITEM),
    # Diplomacy
    **dict.fromkeys((Command.INTERDICT, Command.LIFT_INTERDICTION), _AT_A_FACTION),
    **dict.fromkeys((Command.ALLY, Command.BREAK_ALLIANCE, Command.CANCEL_TRADE, Command.MESSAGE), _AT_A_FACTION),
    **dict.fromkeys((Command.TRADE, Command.PAY), Form(("rp",), Target.FACTION)),
    **dict.fromkeys((Command.WAIVE_PENALTY, Command.PASSAGE), Form(("item",), Target.FACTION)),
    Command.RELEASE: Form(target=Target.VIP),
    # Biological weapons
    **dict.fromkeys(BioProject, _PROJECT),
    **dict.fromkeys(
        (BioProject.QUARANTINE, BioProject.IDENTIFY_AGENT, BioProject.LAUNCH_BW_PROGRAM, BioProject.ENHANCED_DURATION),
        _AT_A_PF,
    ),
    BioProject.APPLY_CURE: Form(("hex",)),
    BioProject.MANUFACTURE_BW_TOKEN: Form(("unit", "hex", "item"), Target.ITEM, ("pf",)),
    BioProject.CREATE_NEW_RECIPE: Form(("hex", "item", "name"), Target.ITEM, ("pf", *_RECIPE)),
}  # fmt: skip

#: What a Build takes besides its hex, by its item.
BUILD_FIELDS: Mapping[str, tuple[str, ...]] = {
    **dict.fromkeys(UnitType, ("unit", "name", "fp")),
    UnitType.SPECIAL_FORCES: ("name", "quality"),
    **dict.fromkeys(Token, ("unit",)),
    **dict.fromkeys(Facility, ()),
    **dict.fromkeys(HPGS, ("rp",)),
}
