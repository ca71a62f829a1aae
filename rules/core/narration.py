"""The `say` option: a line in a player's own words."""

from contextlib import suppress

from rules.core import targeting
from rules.core.action import Narrated, Refs
from rules.core.events import Audience, Said
from rules.core.names import tidy
from rules.core.play import Play
from rules.errors import RuleError

MAX_SAY = 300


def check_length(text: str) -> None:
    """Refuse narration that is too long."""
    if len(text) > MAX_SAY:
        raise RuleError(f"say holds at most {MAX_SAY} characters, and that is {len(text):,}. Shorten it.")


def words_of(play: Play, action: Narrated) -> Said | None:
    """What the action says, if anything."""
    check_length(text := tidy(action.say or ""))
    return Said(tidy(action.speaker or play.caller.name), text) if text else None


def run_narrated(play: Play, action: Narrated) -> None:
    """Run the action, with its words first. A GM's are private if the action is, or names a foe still hidden."""
    said = words_of(play, action)
    action.run(play)
    if said is None:
        return
    unseen = all(audience is not Audience.TABLE for _, audience in play.told)
    private = play.caller.gm and (unseen or any(_is_hidden(play, ref) for ref in action.named()))
    play.told.insert(0, (said, Audience.GM if private else Audience.TABLE))


def _is_hidden(play: Play, ref: Refs | None) -> bool:
    with suppress(RuleError):  # a name that is off the books
        return ref is not None and any(one.hidden for one in targeting.find_all(play, ref))
    return False
