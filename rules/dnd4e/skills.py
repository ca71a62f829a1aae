"""What a check can be made with: a skill, an ability, or any other number on a sheet."""

from collections.abc import Iterable

from rules.core import names
from rules.core.game import Combatant
from rules.core.play import Play
from rules.dnd4e.stats import ABILITIES, SKILLS
from rules.errors import RuleError

CHECKS = (*SKILLS, *ABILITIES, "initiative")


def checks_of(combatants: Iterable[Combatant]) -> list[str]:
    """The numbers on these sheets, then the checks that anyone can make."""
    return list(dict.fromkeys((*(name for one in combatants for name in one.sheet.stats), *CHECKS)))


def read_skill(play: Play, text: str, rollers: Iterable[Combatant]) -> str:
    """The stat that is meant, from its name or the start of it. A stat that one character has, any may try."""
    typed, vocabulary = names.fold(text), play.system.glossary.stats
    own = (name for one in play.game.characters for name in one.sheet.stats if not vocabulary.find(name))
    known = list(dict.fromkeys((*checks_of(rollers), *own)))
    if (name := typed if typed in known else vocabulary.stored_name(typed)) in known:
        return name
    if name in vocabulary.numbered:
        raise RuleError(f"The sheet gives no {name}. Add it with stats, or name a skill.")
    begun = [name for name in known if typed and name.startswith(typed)]
    begun = [name for name in begun if name in SKILLS] or begun
    if len(begun) == 1:
        return begun[0]
    if begun:
        raise RuleError(f"{names.quoted(text)} could be {names.listed(begun, 'or')}. Say which.")
    hint = names.did_you_mean(typed, known, cutoff=0.7) or "A sheet's stats take your own, as in lockpicking +4."
    raise RuleError(f"{names.quoted(text)} is not a skill, or a number on the sheet. {hint}")
