"""Checking the ids in an imported game."""

from collections import Counter

from rules.core.game import Game
from rules.errors import RuleError


def check_issued(game: Game, *ids: int | None) -> None:
    """Refuse an id that has not been given out yet, since something new would later receive it."""
    for key in ids:
        if key is not None and not 0 <= key <= game.last_id:
            raise RuleError(f"The id {key} was never given out: last_id is {game.last_id}.")


def check_present(game: Game, *ids: int | None) -> None:
    for key in ids:
        if key is not None and key not in game.combatants:
            raise RuleError(f"No combatant has the id {key}.")


def check_once(*ids: int) -> None:
    for key, times in Counter(ids).items():
        if times > 1:
            raise RuleError(f"The id {key} is listed twice.")
