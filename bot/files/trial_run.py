"""Playing a few throwaway turns of an imported game, to catch faults that validation missed."""

import logging
from contextlib import suppress
from random import Random

from bot.render import load_renderers
from bot.render.board import board, fight_buttons
from bot.render.reply import describe
from rules.actions.fight import EndFight
from rules.core.action import Action
from rules.core.game import Caller, Game
from rules.core.view import View
from rules.engine import apply
from rules.errors import RuleError
from rules.systems import SYSTEMS

log = logging.getLogger(__name__)

_TURNS = 6
_GM = Caller(1, "The GM", gm=True)


def trial_run(game: Game) -> None:
    """Refuse the game if drawing its board or playing a few turns crashes."""
    load_renderers()
    try:
        _draw(game)
        if game.fight:
            _played(game, EndFight())
        for _ in range(_TURNS):
            if game.fight:
                game = _played(game, SYSTEMS[game.system].autoplay(game))
    except Exception as error:
        log.info("An imported game could not be played", exc_info=True)
        raise RuleError(
            f"game.state: It does not fit the rest of the game, and a trial turn of {game.system} failed on it "
            f"({type(error).__name__}: {str(error)[:80]})."
        ) from None


def _draw(game: Game) -> None:
    for view in (View(game, gm=True), View(game, gm=False)):
        list(board(view))
        list(fight_buttons(view))


def _played(game: Game, action: Action) -> Game:
    with suppress(RuleError):  # sound games have their refusals too, such as a roll that divides by zero
        outcome = apply(game, action, _GM, Random(0))
        game = outcome.game
        for event, _ in outcome.told:
            list(describe(event, View(game, gm=True)))
        _draw(game)
    return game
