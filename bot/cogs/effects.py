"""/effect, and what is said of effects and saving throws."""

from typing import Annotated

from bot.commands import suggest
from bot.commands.options import Bonus, Rolled
from bot.commands.slash import Option, slash
from bot.commands.suggest import one, several
from bot.replies.folding import News
from bot.replies.phrases import duration, passed, summed
from bot.replies.reply import Folded, Line, Pieces, describe
from rules.actions.effects import AddEffect, RemoveEffect, Save
from rules.core.effects import SAVE_ON
from rules.core.events import (
    SavesDue,
)
from rules.core.names import listed
from rules.core.view import View
from rules.powers.effects import EffectAdded, EffectsOverlap
from rules.powers.saves import SaveRolled

Victims = Annotated[str, Option("On whom; several are separated by commas", several(suggest.anyone_or_groups))]


@slash("effect add")
def add(
    who: Victims,
    name: Annotated[str, Option("The effect, such as weakened", one(suggest.effects))],
    until: Annotated[
        str | None,
        Option("save, 3 rounds, end of Bryn's turn or fight; by default until removed", one(suggest.durations)),
    ] = None,
) -> AddEffect:
    """Put an effect on someone"""
    return AddEffect(who=who, name=name, until=until)


@slash("effect remove")
def remove(who: Victims, name: Annotated[str, Option("The effect", one(suggest.effects_on))]) -> RemoveEffect:
    """End an effect"""
    return RemoveEffect(who=who, name=name)


@slash("effect save")
def save(
    who: Annotated[str, Option("Who saves", one(suggest.controlled_or_groups))],
    name: Annotated[str | None, Option("The effect; by default each that a save ends", one(suggest.effects_on))] = None,
    bonus: Bonus = None,
    rolled: Rolled = None,
) -> Save:
    """Roll a saving throw: 10 or more ends the effect"""
    return Save(who=who, name=name, bonus=bonus, rolled=rolled)


@describe.register
def _effect_added(event: EffectAdded, view: View) -> Pieces:
    whom = listed(one.name for one in event.combatants)
    yield Line(f"{whom}: {event.effect.name} ({duration(view, event.effect)})", section="consequences")


@describe.register
def _effects_overlap(event: EffectsOverlap, view: View) -> Pieces:
    earlier = listed(f"{effect.name} ({duration(view, effect)})" for effect in event.effects)
    yield Line(f"{event.combatant.name} also still has {earlier}. They do not add up.", "hint")


@describe.register
def _save_rolled(event: SaveRolled, view: View) -> Pieces:
    verdict = "saves" if event.saved else "fails to save"
    text, symbol = f"{event.combatant.name} {verdict} against {event.name}", passed(event.saved)
    known = view.knows(event.combatant)
    die = f"d20: {summed(event.face, event.bonus)}" if known else f"Total {event.face + event.bonus}"
    if event.unasked:
        yield Line(f"{text} ({die.lower()}).", "status", symbol=symbol)
    else:
        yield Line(text, "headline", symbol=symbol)
        yield Line(f"{die}, needing {SAVE_ON}", "dice")


@describe.register
def _saves_due(event: SavesDue, view: View) -> Pieces:
    """Only those that the bot has not had to roll since."""
    one = view.game.combatants.get(event.combatant.id)
    if one and (due := [effect.name for effect in one.effects if effect.save_due]):
        yield Folded(Line(f"{one.name} may save against {listed(due)}.", "status"), News())
