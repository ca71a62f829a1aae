"""/morale."""

from typing import Annotated

from bot.commands.options import Public, Rolled
from bot.commands.slash import Option, slash
from bot.replies.reply import Accent, Button, Line, Pieces, describe
from rules.actions.morale import Morale, MoraleChecked, MoraleDue
from rules.core.view import View


@slash("morale")
def morale(
    will: Annotated[int | None, Option("The foes' Will defence; by default from their sheets")] = None,
    level: Annotated[int | None, Option("The party's level; by default from their sheets")] = None,
    modifier: Annotated[int | None, Option("Added to the DC")] = None,
    public: Public = False,
    rolled: Rolled = None,
) -> Morale:
    """GM: do the foes hold or break? Reads the triggers off the fight"""
    return Morale(will=will, level=level, modifier=modifier, public=public, rolled=rolled)


@describe.register
def _morale_due(event: MoraleDue, view: View) -> Pieces:
    yield Line(f"A morale check is due: {', '.join(event.triggers)}.", keep=True)
    yield Button("Morale", Morale(), "main")


@describe.register
def _morale_checked(event: MoraleChecked, view: View) -> Pieces:
    verdict = "Morale holds" if event.holds else "Morale breaks"
    open_book = view.gm or event.open_book
    yield Accent.FOES if event.holds else Accent.PARTY
    if event.face is None:
        yield Line(f"{verdict}: every foe still standing is fearless" if view.gm else verdict, "headline")
        return
    # The die would give the foe's Will away, and the DC who leads.
    yield Line(f"{verdict}: {event.total} against DC {event.dc}" if open_book else verdict, "headline")
    if open_book:
        whose = f" ({event.roller})" if event.roller else ""
        yield Line(f"d20: {event.face} + Will {event.will}{whose} - 10 = {event.total}", "dice")
        yield Line(f"Easy DC at level {event.level}: {event.easy}", "dice")
        yield from (Line(f"{trigger}: {change:+}", "dice") for trigger, change in event.lines)
    else:
        yield Line(f"Total {event.total}", "dice")
    if not event.holds:
        yield Line("They run, surrender, parley, bribe, spend all they have or fall back: the GM chooses.", "hint")
    if event.fearless and not event.holds and view.gm:
        yield Line(f"Fearless, and fighting on: {', '.join(event.fearless)}")
    if event.defaults:
        yield Line("No foe is standing, so this uses level 1 defaults. Set will and level to change them.", "hint")
