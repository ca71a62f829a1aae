"""The `show` option of a roll or a check: who sees it."""

from dataclasses import dataclass

from rules.core import names
from rules.core.events import Audience, Event
from rules.core.play import Play
from rules.errors import RuleError

_AUDIENCES = {"everyone": Audience.TABLE, "me": Audience.SEALED, "gm": Audience.SHARED, "blind": Audience.BLIND}
SHOWS = tuple(_AUDIENCES)
FOR_THE_GM = (Audience.SHARED, Audience.BLIND)


@dataclass(frozen=True)
class RolledForGm(Event):
    """All that the table learns of a roll for the GM."""

    roller: str
    skill: str
    blind: bool


def audience_of(play: Play, show: str) -> Audience:
    """Who is to see the roll. Refuses a roll for the GM that cannot be one."""
    show = names.choose(show, SHOWS, "a way to show a roll")
    audience = _AUDIENCES[show]
    if audience in FOR_THE_GM and play.caller.no_gm:
        raise RuleError(
            f"show:{show} rolls for the GM, and there is none here. /game start makes one; show:me keeps a roll to you."
        )
    if audience is Audience.BLIND and play.action.rolled and not play.caller.gm:
        raise RuleError("You have seen the dice in rolled, so the roll is not blind. Leave it out, or use show:gm.")
    return audience


def tell_roll(play: Play, result: Event, audience: Audience, roller: str, skill: str) -> None:
    """Report a roll. Of one for the GM the table hears who rolled and what for, unless the GM made it."""
    if audience in FOR_THE_GM:
        blind = audience is Audience.BLIND
        play.tell(RolledForGm("", "", blind) if play.caller.gm else RolledForGm(roller, skill, blind))
    play.tell(result, audience)
