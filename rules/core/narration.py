"""The `say` option: the words of whoever acts."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from rules.core import targeting
from rules.core.action import Narrated, Refs
from rules.core.events import Audience, Event, Said
from rules.core.game import Combatant
from rules.core.names import tidy
from rules.core.play import Play
from rules.errors import RuleError

MAX_SAY = 1000


@dataclass(frozen=True)
class _Speaking(Event):
    """Holds the first place among an action's events for its words, while the action finds out who acts."""

    actors: tuple[Combatant, ...] = ()


def check_length(text: str) -> None:
    """Refuse narration that is too long."""
    if len(text) > MAX_SAY:
        raise RuleError(f"say holds at most {MAX_SAY:,} characters, and that is {len(text):,}. Shorten it.")


def give_voice(play: Play, actors: Sequence[Combatant]) -> None:
    """Name those who take the action. If it has words, and they are just one, the words are theirs."""
    if play.told and play.told[0][0] == _Speaking():
        play.told[0] = _Speaking(tuple(actors)), Audience.GM


def words_of(play: Play, action: Narrated, actors: Sequence[Combatant] = ()) -> Said | None:
    """What the action says, if anything. When nobody acts, or a mob does, it is the member who speaks."""
    check_length(text := tidy(action.say or ""))
    speaker = play.latest(actors[0]).name if len(actors) == 1 else tidy(action.speaker or play.caller.name)
    return Said(speaker, text) if text else None


def run_narrated(play: Play, action: Narrated) -> None:
    """Run the action, with its words first. A GM's are private if the action is, or names a foe still hidden."""
    if words_of(play, action) is None:
        action.run(play)
        return
    play.tell(_Speaking(), Audience.GM)
    action.run(play)
    speaking, _ = play.told.pop(0)
    assert isinstance(speaking, _Speaking)
    said = words_of(play, action, speaking.actors)
    assert said
    unseen = all(audience is not Audience.TABLE for _, audience in play.told)
    private = play.caller.gm and (unseen or any(_is_hidden(play, ref) for ref in action.named()))
    private = private or any(play.latest(one).hidden for one in speaking.actors)
    play.told.insert(0, (said, Audience.GM if private else Audience.TABLE))


def _is_hidden(play: Play, ref: Refs | None) -> bool:
    with suppress(RuleError):  # a name that is off the books
        return ref is not None and any(one.hidden for one in targeting.find_all(play, ref))
    return False
