"""The one way to change a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from rules.actions import challenge, morale
from rules.actions.naming import make_way
from rules.core.action import Action, Narrated, Record
from rules.core.events import Audience, Blow, Event
from rules.core.game import Caller, Game
from rules.core.library import Library
from rules.core.narration import run_narrated
from rules.core.play import Play
from rules.core.scenes import spares_the_fight
from rules.core.settings import ENTERED_DICE
from rules.core.targeting import InAnotherFight
from rules.core.view import lurking
from rules.dice import Die
from rules.dice.limits import MAX_ACTION_DICE
from rules.errors import RuleError
from rules.systems import SYSTEMS, system_of


@dataclass(frozen=True)
class Outcome:
    """The result of one action: the new game, its events with their audiences, and the dice rolled."""

    game: Game
    told: Sequence[tuple[Event, Audience]]
    dice: Sequence[Die]
    spare: Sequence[Die]  # offered for reuse, and not needed
    record: Record
    hide_options: bool
    kept: Library  # its changes to the game's library
    final: bool = False
    afresh: bool = False  # a die that was offered for reuse had to be rolled again

    @property
    def dealt(self) -> int:
        """What the action's attacks dealt, in the unit that the system counts."""
        return sum(event.points for event, _ in self.told if isinstance(event, Blow))


def _spare_other_fights(before: Game, play: Play) -> None:
    """Refuse an action that would heal, harm or remove someone who is in another scene's fight."""
    old, new = before.elsewhere.characters, play.game.elsewhere.characters
    for key in before.elsewhere.fighting if new is not old else ():
        if new.get(key) is not old[key] and not spares_the_fight(old[key], new.get(key)):
            raise InAnotherFight(old[key])


def apply(
    game: Game,
    action: Action,
    caller: Caller,
    random: Random | None = None,
    *,
    reuse: Sequence[Die] = (),
    library: Library | None = None,
) -> Outcome:
    """Play one action, or raise RuleError. `random` rolls whatever `action.rolled` and `reuse` do not supply."""
    system = system_of(game)
    if action.system and action.system != system.name:
        other = SYSTEMS[action.system].title
        raise RuleError(f"{action.command} belongs to {other}, and this game plays {system.title}. {system.advice}")
    action.right.check(caller, action.command)
    if action.rolled and not (caller.gm or caller.no_gm) and ENTERED_DICE.of(game) == "gm":
        raise RuleError("In this game only the GM enters dice. Leave out rolled, and the bot rolls them.")
    play = Play(game, system, action, caller, random, reuse, library)
    if isinstance(action, Narrated):
        run_narrated(play, action)
    else:
        action.run(play)
    if play.record is Record.STEP:
        _spare_other_fights(game, play)
        make_way(play)
        play.system.settle(play)
        challenge.settle(play)
        if play.game.fight:
            morale.watch(play, round_ended=0 < game.round < play.game.round)
            if play.game.round != game.round and (reminder := lurking(play.game)):
                play.tell(reminder, Audience.GM)
    play.dice.finish()
    after = play.game if play.record is Record.STEP else game
    spare = play.dice.spare[:MAX_ACTION_DICE]  # or each fix could add to them without end
    dice, afresh = play.dice.rolled, play.dice.afresh
    return Outcome(after, play.told, dice, spare, play.record, play.hide_options, play.kept, play.final, afresh)
