"""The same attacks under two sets of rules, exactly."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from rules.core.game import Combatant, Game
from rules.core.power import Power
from rules.core.sheet import Sheet
from rules.core.usage import at_will
from rules.dice.deadline import OutOfTime
from rules.errors import RuleError
from rules.powers.system import Odds
from rules.systems import system_of

MOST_COMPARED = 6  # characters

Attackers = tuple[tuple[Combatant, Power], ...]


class Compared(NamedTuple):
    """One attack, or a combo, under the old rules and the new."""

    attackers: Attackers
    old: Odds
    new: Odds

    @property
    def differs(self) -> bool:
        old, new = (
            (odds.miss, odds.crit, odds.critical_miss, odds.points.mean, odds.points.highest)
            for odds in (self.old, self.new)
        )
        return any(abs(one - other) > 1e-9 for one, other in zip(old, new, strict=True))


def compare(old: Game, new: Game) -> list[Compared]:
    """A basic attack by nobody in particular comes first. Then a combo of two such, and each character's default."""
    system, anyone = system_of(old), (Combatant(0, "", "party"), Power())
    armed = [one for one in old.party if one.sheet.damage or one.sheet.attacks or one.effects][:MOST_COMPARED]
    attacks: list[Attackers] = [(anyone,), *(((one, at_will(one)),) for one in armed)]
    with suppress(RuleError):
        system.check_combo([], None)
        attacks.insert(1, (anyone, anyone))
    found: list[Compared] = []
    for attackers in attacks:
        target = Combatant(0, "", "foes", Sheet(level=attackers[0][0].sheet.level))
        try:
            before, after = (system.odds(replace(game, state=None), attackers, target) for game in (old, new))
        except RuleError as refusal:
            if isinstance(refusal, OutOfTime) or not found:
                raise
        else:  # one character's huge dice do not cost the rest
            found.append(Compared(attackers, before, after))
    return found
