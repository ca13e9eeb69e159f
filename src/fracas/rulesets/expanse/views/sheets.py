"""What a seat sees. Everything is open but another side's ammo, Fortune and undetected ships."""

from functools import partial
from itertools import combinations

from fracas.engine import Block, Narrator, Note, Position, Sheet, counted, narration, possessive, words
from fracas.rulesets.expanse.rules.crew import headcount
from fracas.rulesets.expanse.rules.standing import (
    ANYBODY,
    attacks_on,
    audience_of,
    band_between,
    hull_category,
    is_active,
    known_ships,
    locked_to,
    sensors_of,
)
from fracas.rulesets.expanse.rules.state import Attack, Fleet, Ship, Weapon
from fracas.rulesets.expanse.rules.terms import (
    BANDS,
    DAMAGE,
    HULL_SCORES,
    SIZES,
    SKILL_OF,
    STUNTS,
    Condition,
    Loss,
    Status,
)
from fracas.rulesets.expanse.views.drawing import plot
from fracas.rulesets.expanse.views.facts import winner

Row = tuple[str, ...]


def situation(p: Position, fleet: Fleet, seat: str | None) -> list[Block]:
    ships = known_ships(p, fleet.ships.values(), seat)
    columns = "Ship", "Side", "Size", "Hull", "Sensors", "Skills", "State"
    sheets = [
        Sheet("Ships", columns, tuple(_ship_row(p, s) for s in ships)),
        Sheet("Weapons", ("Ship", "Weapons"), tuple((s.name, _armament(p, s, seat)) for s in ships if s.weapons)),
        _crew(p, ships, seat),
        Sheet("Ranges", ("Between", "Range"), tuple(_range_rows(p, ships))),
        _torpedoes(p, ships),
        Sheet("This round", ("Ship", "In effect"), tuple((s.name, text) for s in ships if (text := _in_effect(p, s)))),
    ]
    return [plot(p, ships), *(sheet for sheet in sheets if sheet.rows)]


def outcome(p: Position, fleet: Fleet, rounds: int, seat: str | None) -> list[Block]:
    ships, side = known_ships(p, fleet.ships.values(), seat), winner(p, fleet)
    verdict = "Nobody has won" if side == "none" else f"{side} wins"
    rows = tuple((s.name, s.side, words(p[s.status]), str(p[s.hits_taken]), _damage(p, s) or "none") for s in ships)
    fates = Sheet("Ships", ("Ship", "Side", "Status", "Hits taken", "Losses"), rows)
    sheets = fates, _crew(p, ships, seat), _torpedoes(p, ships)
    return [Note(f"{verdict} after {counted(rounds, 'round')}."), *(sheet for sheet in sheets if sheet.rows)]


@narration
def tell_status(t: Narrator, fleet: Fleet) -> None:
    t.subheading("EX-1", "Status")
    for ship in fleet.ships.values():
        notes = [_state(t, ship)]
        if is_active(t, ship):
            notes += _surroundings(t, ship)
        with t.heard_by(partial(audience_of, t, ship)):
            t.tell("EX-1", "{ship}: {notes}", ship=ship, notes="; ".join(notes))


def _surroundings(p: Position, ship: Ship) -> list[str]:
    notes = [f"{person.name} {p[person.condition]}" for person in ship.crew if p[person.condition] != Condition.NONE]
    for band in BANDS:
        if near := [enemy for enemy in ship.enemies if is_active(p, enemy) and band_between(p, ship, enemy) == band]:
            notes.append(f"{band} range to {words(near)}")
    if torpedoes := len(attacks_on(p, ship)):
        notes.append(f"{counted(torpedoes, 'torpedo', 'torpedoes')} inbound")
    return notes


def _is_own(ship: Ship, seat: str | None) -> bool:
    return seat in (None, ship.side)


def _ship_row(p: Position, ship: Ship) -> Row:
    category, bonus = hull_category(p, ship), ship.plating - p[ship.losses[Loss.HULL]]
    hull = (HULL_SCORES[category] if category >= 0 else "0") + (f"{bonus:+}" if bonus else "")
    skills = ", ".join(f"{SKILL_OF[role]} {score}" for role, score in ship.skills.items())
    size, sensors = f"{SIZES[ship.size]}, {headcount(p, ship)} crew", sensors_of(p, ship, p[ship.posture].blinded)
    return ship.name, ship.side, size, hull, str(sensors), skills, _state(p, ship)


def _damage(p: Position, ship: Ship) -> str:
    losses = [
        counted(p[n], f"{kind.title()} loss", f"{kind.title()} losses") for kind, n in ship.losses.items() if p[n]
    ]
    offline = ["reactor"] * p[ship.reactor_offline] + [name for name in ship.weapons if name in p[ship.weapons_offline]]
    return ", ".join(losses + [f"{name} offline" for name in offline])


def _state(p: Position, ship: Ship) -> str:
    if p[ship.status] == Status.NOT_ARRIVED:
        return f"arrives in round {ship.arrives}"
    if not is_active(p, ship):
        return words(p[ship.status])
    notes = [_damage(p, ship) or "no losses"]
    if progress := p[ship.repair_progress]:
        notes.append(f"repair progress {progress}")
    if partner := locked_to(p, ship):
        notes.append(f"locked to {partner.name}")
    return ", ".join(notes)


def _armament(p: Position, ship: Ship, seat: str | None) -> str:
    def described(weapon: Weapon) -> str:
        notes = [words(weapon.type)] + [str(weapon.damage)] * (weapon.damage != DAMAGE[weapon.type])
        if weapon.ammo and _is_own(ship, seat) and p[weapon.ammo] is not None:
            notes.append(f"{p[weapon.ammo]} left")
        return f"{weapon.name} ({', '.join(notes + ['offline'] * (weapon.name in p[ship.weapons_offline]))})"

    return ", ".join(map(described, ship.weapons.values()))


def _crew(p: Position, ships: list[Ship], seat: str | None) -> Sheet:
    rows = tuple(
        (
            person.name,
            ship.name,
            ", ".join(person.roles),
            person.compartment,
            "well" if p[person.condition] == Condition.NONE else words(p[person.condition]),
            str(p[person.fortune]) if _is_own(ship, seat) else "?",
        )
        for ship in ships
        for person in ship.crew
    )
    return Sheet("Named crew", ("Name", "Ship", "Role", "Compartment", "Condition", "Fortune"), rows)


def _range_rows(p: Position, ships: list[Ship]) -> list[Row]:
    rows: list[Row] = []
    for one, other in combinations([ship for ship in ships if p[ship.status] in (Status.ACTIVE, Status.UNDETECTED)], 2):
        if one.side != other.side:
            chase = p[one.pairs[other.name].chase]
            lead = f" ({words(chase.fleeing)} fleeing, with a lead of {chase.lead})" if chase else ""
            rows.append((f"{one.name} and {other.name}", f"{band_between(p, one, other)}{lead}"))
    return rows


def _torpedoes(p: Position, ships: list[Ship]) -> Sheet:
    def row(ship: Ship, attack: Attack) -> Row:
        damage = str(attack.damage) if attack.damage.dice else ""
        return f"{possessive(ship)} {attack.weapon or 'Set-Up'}", attack.at, damage, _due(attack)

    rows = tuple(row(ship, attack) for ship in ships for attack in p[ship.attacks])
    return Sheet("On their way", ("Attack", "At", "Damage", "Arrives"), rows)


def _due(attack: Attack) -> str:
    if attack.arrives:
        return "at the next defenses"
    if attack.lead is not None:
        return f"when it makes up a lead of {attack.lead}"
    return f"{counted(attack.rounds_to_go, 'round')} after the next defenses"


def _in_effect(p: Position, ship: Ship) -> str:
    posture = p[ship.posture]
    notes = [f"facing {p[ship.target]}"] if p[ship.target] and len(known_ships(p, ship.enemies, ANYBODY)) > 1 else []
    notes += [f"{STUNTS[s.stunt].title}{f' for {s.test}' if s.test else ''} ({s.sp} SP)" for s in p[ship.stunts]]
    counts = {
        "{} SP unspent": p[ship.sp],
        "blinded by {}": posture.blinded,
        "next command TN +{}": p[ship.outwitted],
        "EW +{} to defense": posture.ew_defense,
        "EW +{} to attack": posture.ew_attack,
        "evading at +{}": posture.evasion_g,
        "surprise +{}": posture.surprise,
        "PDCs fired": posture.pdcs_fired,
    }
    notes += [template.format(count) for template, count in counts.items() if count]
    if posture.outflown_by:
        notes.append(f"outflown by {words(posture.outflown_by)}")
    return ", ".join(notes)
