"""The sequence of play (EX-1)."""

from fracas.engine import Board, Position, query, step
from fracas.rulesets.expanse.rules.ambush import lurk
from fracas.rulesets.expanse.rules.attacks import weapon_attacks
from fracas.rulesets.expanse.rules.command import command
from fracas.rulesets.expanse.rules.damage import attack_damage
from fracas.rulesets.expanse.rules.damage_control import damage_control
from fracas.rulesets.expanse.rules.defenses import defensive_actions
from fracas.rulesets.expanse.rules.electronic_warfare import electronic_warfare
from fracas.rulesets.expanse.rules.maneuvers import maneuvers
from fracas.rulesets.expanse.rules.standing import active_ships, audience_of
from fracas.rulesets.expanse.rules.state import Fleet, Ship
from fracas.rulesets.expanse.rules.stunts import forget_stunts, spend_held_sp
from fracas.rulesets.expanse.rules.terms import STILL_TO_BEAT, Status


@step("EX-1", "EX-R2")
def fight_round(t: Board, fleet: Fleet) -> None:
    """All ships finish a step before the next begins."""
    starters = active_ships(t, fleet)
    command(t, starters)
    spend_held_sp(t, fleet, before_step=2)
    maneuvers(t, starters)
    ships = active_ships(t, fleet)
    spend_held_sp(t, fleet, before_step=3)
    electronic_warfare(t, ships)
    spend_held_sp(t, fleet, before_step=4)
    weapon_attacks(t, fleet, ships)
    spend_held_sp(t, fleet, before_step=5)
    defensive_actions(t, fleet, ships)
    spend_held_sp(t, fleet, before_step=6)
    attack_damage(t, fleet, ships)
    spend_held_sp(t, fleet, before_step=7)
    damage_control(t, ships)
    forget_stunts(t, starters)


def join_fight(t: Board, fleet: Fleet, number: int) -> None:
    """As this round begins, for ships that arrive in it or are undetected."""
    for ship in fleet.ships.values():
        if ship.arrives == number > 1:
            arrive(t, ship)
    for ship in fleet.ships.values():
        if ship.starts_undetected:
            lurk(t, ship)


@step("EX-R24")
def arrive(t: Board, ship: Ship) -> None:
    if t[ship.status] == Status.NOT_ARRIVED:
        t[ship.status] = Status.UNDETECTED if ship.starts_undetected else Status.ACTIVE
        with t.heard_by(lambda: audience_of(t, ship)):
            t.tell("EX-R24", "{ship} arrives, for {side}", ship=ship, side=ship.side)


@query
def is_over(p: Position, fleet: Fleet) -> bool:
    """EX-R3: at most one side is left, counting ships yet to show, and no torpedo is flying."""
    sides = {ship.side for ship in fleet.ships.values() if p[ship.status] in STILL_TO_BEAT}
    return len(sides) < 2 and not any(p[ship.attacks] for ship in fleet.ships.values())
