"""Passing the turn of a player who has not answered. The bot keeps the clock."""

from dataclasses import dataclass

from rules.core.action import Action, Right
from rules.core.game import Combatant, Game
from rules.core.names import listed
from rules.core.play import Play
from rules.core.settings import TURN_REMINDER, TURN_TIMEOUT
from rules.errors import RuleError
from rules.systems import system_of


def awaited_players(game: Game) -> list[Combatant]:
    """The players' characters that the fight is waiting for."""
    return [one for one in system_of(game).awaited(game) if one.player and not one.foe] if game.fight else []


def waits_for_gm(game: Game) -> bool:
    """Whether a fight is waiting for no player. Which foe is up, if any, plays no part in this."""
    return game.fight is not None and not awaited_players(game)


def has_clocks(game: Game) -> bool:
    """Whether the game has reminders or time-outs."""
    return bool(TURN_REMINDER.of(game) or TURN_TIMEOUT.of(game))


@dataclass(frozen=True, kw_only=True)
class TimeOut(Action):
    """Go on without the players who have not answered in time."""

    tag = "timeout"
    command = "A time-out"
    right = Right.GM

    def run(self, play: Play) -> None:
        if not (silent := awaited_players(play.game)):
            raise RuleError("The fight is not waiting for a player.")
        play.say(f"Time is up for {listed((one.name for one in silent), most=5)}", *silent, tone="headline")
        play.system.time_out(play, silent)
