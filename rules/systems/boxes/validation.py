"""Whether an imported hit-box fight is one that play could have led to."""

from rules.core.game import Game
from rules.core.limits import MAX_BONUS, check_issued, check_once, check_present, within
from rules.errors import RuleError, located
from rules.systems.boxes.state import BoxesState, Initiative, state


def check(game: Game) -> None:
    now = state(game)
    if game.fight is None:
        if now != BoxesState():
            raise RuleError("It has turns or positions, but no fight is on.")
        return
    if (now.initiative is None) == (now.sides is None):
        raise RuleError("A fight is on, so it needs either initiative or sides, and not both.")
    if now.initiative:
        with located("initiative"):
            _check_initiative(game, now.initiative)
    check_present(game, *now.melee)
    check_once(*now.melee)
    check_once(*now.flanking)
    if not set(now.flanking) <= set(now.melee):
        raise RuleError("Everyone in flanking must be in melee too.")
    check_issued(
        game, *now.attacked, *now.extra, *now.openings, *(key for one in now.openings.values() for key in one.takers)
    )


def _check_initiative(game: Game, turns: Initiative) -> None:
    seated = tuple(place.combatant for place in turns.order)
    check_issued(game, *seated, *turns.acted, *turns.opened, *turns.skipped)
    check_once(*seated)
    within(turns.reached, 0, len(seated), "reached")
    for place in turns.order:
        within(place.modifier, -2 * MAX_BONUS, 2 * MAX_BONUS, "A modifier")  # the sheet's, and the side's
        within(place.total - place.modifier, 1, 20, "A total less its modifier")
    check_present(game, turns.current)
    if turns.current is not None:
        up = game.combatants[turns.current]
        if seated[turns.reached - 1 : turns.reached] != (up.id,):
            raise RuleError(f"It is {up.name}'s turn, but theirs is not the place that was last reached.")
        if not up.able:
            raise RuleError(f"It is {up.name}'s turn, but they are down, away or hidden.")
