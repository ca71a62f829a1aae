"""How many boxes a combatant has, and how many an attack ticks. Both are counted in halves of a box."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.core.damage import Types
from rules.core.game import Combatant
from rules.core.health import Health
from rules.core.names import counted
from rules.core.power import Power
from rules.core.sheet import Sheet
from rules.core.vocabulary import Word
from rules.dnd4e.wards import changed, wards_on_hits
from rules.errors import RuleError

UNIT = "half boxes"
BOX_STATS = (Word("boxes", (1, 100)), Word("insubstantial"))
SOFT_HIT, HIT = 1, 2

USUAL_BOXES = 6  # also what a standard fight holds for each character
_CHARACTERS = {"defender": 8, "striker": 4, "controller": 4}
_MONSTERS = {"brute": 8, "soldier": 8, "lurker": 4, "artillery": 4}
_TIMES = {"elite": 2, "solo": 4}


def boxes(combatant: Combatant) -> int:
    """How many hit boxes they have."""
    sheet = combatant.sheet
    if "boxes" in sheet.stats:
        return sheet.stats["boxes"]
    if sheet.rank == "minion":
        return 1
    by_role = _MONSTERS if combatant.foe else _CHARACTERS
    return by_role.get(sheet.role or "", USUAL_BOXES) * _TIMES.get(sheet.rank, 1)


def unhurt(combatant: Combatant) -> Health:
    """Their health with no box ticked."""
    return Health(HIT * boxes(combatant), unit=UNIT)


POWER_HITS = {"at-will": 1, "encounter": 2, "daily": 3}
_SPREAD_TARGETS = 2


class Term(NamedTuple):
    """One part of a sum of hits, with the reason for it."""

    reason: str
    halves: int
    open: bool = False  # the die shows it, so it is no secret even for a foe


class Count(NamedTuple):
    """The hits on one target. `dealt` holds the attacker's terms, `met` the target's, and `halves` the result."""

    dealt: tuple[Term, ...] = ()
    met: tuple[Term, ...] = ()
    halved: tuple[str, ...] = ()  # the reason for each halving
    halves: int = 0


def most_targets(power: Power) -> int:
    return max(POWER_HITS[power.usage], _SPREAD_TARGETS if power.is_area else 1)


def check_split(power: Power, targets: int) -> None:
    """Refuse more targets than the power can be split among."""
    if targets > (most := most_targets(power)):
        more = ", or add the trait area or close to take 2" if most == 1 else ""
        kind = f"{'A' if power.usage == 'daily' else 'An'} {power.usage} {power.reach} attack"
        raise RuleError(f"{kind} takes at most {counted(most, 'target')}, and you named {targets}. Name fewer{more}.")


def power_hits(power: Power, split: bool) -> Term:
    """What a hit deals by the power's usage, or to each target if it is split."""
    return Term(f"split {power.usage}", HIT) if split else Term(power.usage, HIT * POWER_HITS[power.usage])


def damage_hits(damage: int, threshold: int, multiples: bool) -> Term:
    """What a damage roll is worth, in place of the power's own count."""
    if damage <= threshold:
        return Term("damage", SOFT_HIT)
    return Term("damage", HIT * ((damage - 1) // threshold if multiples else 1))


def with_extras(base: Term, attacker: Sheet, power: Power, critical: bool) -> tuple[Term, ...]:
    """Add the extra hits for a striker and for a critical, which any hit by the d20 earns."""
    striker = attacker.role == "striker" and not power.is_area
    terms = (base, Term("striker", HIT)) if striker else (base,)
    return (*terms, Term("critical", HIT, open=True)) if critical else terms


def on_a_miss(power: Power, target: Sheet) -> tuple[Term, ...]:
    return (Term("half on miss", SOFT_HIT),) if "half on miss" in power.traits and target.rank != "minion" else ()


def against(target: Combatant, dealt: tuple[Term, ...], parts: Sequence[Types], halved_by: str = "") -> Count:
    """Apply the target's wards, then halve the hits for a weakened attacker and for an insubstantial target."""
    halves = sum(term.halves for term in dealt)
    wards = wards_on_hits(target, halves, parts, lambda _: HIT)
    halves, halved = changed(halves, wards), []
    for reason, applies in ((halved_by, bool(halved_by)), ("insubstantial", "insubstantial" in target.sheet.tags)):
        if applies and halves > SOFT_HIT:
            halves = (halves + 1) // 2
            halved.append(reason)
    return Count(dealt, tuple(Term(*ward) for ward in wards), tuple(halved), felling(target, halves))


def felling(target: Combatant, halves: int) -> int:
    """A minion's one box falls to any damage."""
    sheet = target.sheet
    return HIT if halves == SOFT_HIT and sheet.rank == "minion" and "boxes" not in sheet.stats else halves
