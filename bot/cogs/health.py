"""/hp, and what is said of health, surges and death saves."""

from typing import Annotated

from bot.commands import suggest
from bot.commands.slash import Option, slash
from bot.commands.suggest import fixed, several
from bot.replies.folding import Standing
from bot.replies.presenter import presenter
from bot.replies.reply import Accent, Button, Folded, Line, Pieces, describe
from rules.actions.hp import ChangeHealth, SpendSurges, SurgesOffered
from rules.core.damage import DAMAGE_TYPES
from rules.core.events import (
    HealthChanged,
    HealthStated,
)
from rules.core.view import View
from rules.powers.recurring import DEATH_SAVE_ON, FAILURES_TO_DIE, DeathSaved
from rules.systems import system_of

_MOST_OFFERED = 10  # characters, with two buttons each


@slash("hp")
def hp(
    change: Annotated[str, Option("-3, +2, =5, -2d6, temp 5 or revive; /help health has more")],
    who: Annotated[str | None, Option("Whose; by default your character's", several(suggest.anyone_or_groups))] = None,
    type: Annotated[str | None, Option("The damage type, for resistances", several(fixed(*DAMAGE_TYPES)))] = None,
) -> ChangeHealth:
    """Damage, heal or set health"""
    return ChangeHealth(change=change, who=who, type=type)


@describe.register
def _health_stated(event: HealthStated, view: View) -> Pieces:
    one, look = event.combatant, presenter(view)
    line = look.health_line(view, one, f"{one.name}: ", ".", "status")._replace(keep=True)
    if one.health.dead or not look.shows_gauge(view, one):
        condition = one.health.condition
        yield Folded(line._replace(text=f"{one.name} is {condition}.", short=""), Standing((one.name,), condition))
    elif one.health.down:
        yield line._replace(text=f"{one.name} is down: {look.gauge(one.health)}.", short=f"{one.name} is down")
    else:
        yield line


@describe.register
def _health_changed(event: HealthChanged, view: View) -> Pieces:
    one, look, unit = event.combatant, presenter(view), event.combatant.health.unit
    if not (event.by_hand or view.knows(one) or look.shows_gauge(view, one)) and event.how == "healing":
        if one.health.condition != event.before.condition:  # otherwise the table has nothing to notice
            yield Line(f"{one.name} recovers, and is {one.health.condition}.", "status")
        return
    # Players see only a foe's new health, since the amount or its cause could reveal the foe's sheet.
    if not view.knows(one) and (event.by_hand or (event.how != "damage" and not look.shows_gauge(view, one))):
        yield from _health_stated(HealthStated(one), view)
        return
    change = {
        "damage": f" takes {look.amount(event.points, unit)}",
        "healing": f" regains {look.quantity(event.before.lost - one.health.lost, unit)}",
        "temporary": f" gains {look.quantity(event.points, unit)} (temporary)"
        if event.points
        else " has no temporary points",
        "set": "",
    }[event.how]
    cause = f" ({event.cause})" if event.cause and (view.knows(one) or event.how == "damage") else ""
    before = f"{one.name}{change}{cause}: "
    if event.by_hand:
        yield Accent.HEALING if event.how in ("healing", "temporary") else Accent.NEUTRAL
        yield look.health_line(view, one, before, style="headline")
    elif event.how == "damage" and not event.points:
        yield Line(f"{one.name} takes no damage{cause}.", "status")
    else:
        line = look.health_line(view, one, before, ".", "status")
        yield Folded(line, Standing((one.name,), one.health.condition, only=False))


@describe.register
def _surges_offered(event: SurgesOffered, view: View) -> Pieces:
    for one in event.characters[:_MOST_OFFERED]:
        yield Button(f"Surge: {one.name}", SpendSurges(who=one.id), "main")
        yield Button(f"Heal up: {one.name}", SpendSurges(who=one.id, until_healed=True))
    if event.characters[_MOST_OFFERED:]:
        yield Line("The others spend a surge with /hp change:surge.", "hint")


@describe.register
def _death_saved(event: DeathSaved, view: View) -> Pieces:
    one, rolled = event.combatant, f"death save (d20: {event.face})"
    if event.face == 20:
        spends = ", spends a surge" if system_of(view.game).has_surges(view.game) else ""
        text = f"{one.name} makes a {rolled}{spends} and comes round."
    elif event.face >= DEATH_SAVE_ON:
        text = f"{one.name} makes a {rolled}."
    elif not one.health.dead:
        text = f"{one.name} fails a {rolled}: {one.death_saves} of {FAILURES_TO_DIE}."
    else:
        text = f"{one.name} fails a third {rolled}, and dies."
    yield Line(text, "status", keep=True, symbol="down" if one.health.dead else None)
