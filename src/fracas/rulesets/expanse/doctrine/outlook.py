"""How the fight looks from one ship: this round's exchange, the range that it wants, and whether it is beaten."""

from typing import NamedTuple

from fracas.engine import Position, query, remembered
from fracas.rulesets.expanse.doctrine.estimates import (
    Threat,
    combined,
    enemy_profile,
    fire_this_round,
    harm_by_band,
    incoming,
    outgoing,
    own_profile,
)
from fracas.rulesets.expanse.rules.standing import active_enemies, band_between, is_active
from fracas.rulesets.expanse.rules.state import Ship
from fracas.rulesets.expanse.rules.terms import BANDS, Band

#: How much fire counts that is aimed elsewhere for now.
ELSEWHERE = 0.25
#: A ship runs when its side deals less than this share of what it takes, once it has so many losses.
HOPELESS, MAULED = 0.3, 6
#: A ship that can deal less than this share of what it takes is no warship, and runs at once.
TOOTHLESS = 0.05


class Exchange(NamedTuple):
    """What a ship expects of this round's attacks, before they are made."""

    from_each: tuple[tuple[str, Threat], ...]
    taken: Threat
    dealt: Threat


@query
@remembered
def exchange(p: Position, ship: Ship) -> Exchange:
    me, from_each, dealt = own_profile(p, ship), [], [outgoing(p, ship)]
    for enemy in ship.enemies:
        threats = incoming(p, enemy, ship)
        if p[enemy.target] == ship.name:
            threats += (fire_this_round(enemy_profile(p, enemy), me, band_between(p, ship, enemy)),)
        if p[ship.target] == enemy.name:
            dealt.append(fire_this_round(me, enemy_profile(p, enemy), band_between(p, ship, enemy)))
        if threats:
            from_each.append((enemy.name, combined(threats)))
    return Exchange(tuple(from_each), combined([threat for _, threat in from_each]), combined(dealt))


@remembered
def advantage(p: Position, ship: Ship, enemy: Ship) -> dict[Band, float]:
    """At each range, the harm that the ship would deal to this enemy, less the harm that it would take."""
    ours = 1 if p[ship.target] == enemy.name else ELSEWHERE
    theirs = 1 if p[enemy.target] == ship.name else ELSEWHERE
    me, them = own_profile(p, ship), enemy_profile(p, enemy)
    dealt, taken = harm_by_band(me, them), harm_by_band(them, me)
    return {band: ours * dealt[band] - theirs * taken[band] for band in BANDS}


@query
@remembered
def is_beaten(p: Position, ship: Ship) -> bool:
    me, enemies = own_profile(p, ship), [enemy_profile(p, enemy) for enemy in active_enemies(p, ship)]
    if not enemies:
        return False
    taken = sum([max(harm_by_band(them, me).values()) for them in enemies])
    dealt = max([max(harm_by_band(me, them).values()) for them in enemies])
    if dealt >= HOPELESS * taken:
        return False
    # Weapons that are only offline can be repaired.
    if dealt < TOOTHLESS * taken and not p[ship.weapons_offline]:
        return True
    allies = [own_profile(p, ally) for ally in ship.allies if is_active(p, ally)]
    dealt += sum([max(max(harm_by_band(ally, them).values()) for them in enemies) for ally in allies])
    losses = sum([p[stacks] for stacks in ship.losses.values()]) + 2 * len(p[ship.weapons_offline])
    return dealt < HOPELESS * taken and losses >= MAULED
