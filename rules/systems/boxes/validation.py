"""Whether an imported hit-box fight is one that play could have led to."""

from rules.core.game import Game
from rules.core.limits import MAX_BONUS, MAX_COMBATANTS, check_issued, check_once, check_present, within
from rules.core.names import new_name
from rules.dice.source import check_faces
from rules.errors import RuleError, located
from rules.systems.boxes.holding import interrupters
from rules.systems.boxes.state import BoxesState, Held, Initiative, state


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
    check_once(*(held.user for held in now.held))
    for held in now.held:
        with located("held"):
            _check_held(game, held)
    check_present(game, *now.melee)
    check_once(*now.melee)
    check_once(*now.flanking)
    if not set(now.flanking) <= set(now.melee):
        raise RuleError("Everyone in flanking must be in melee too.")
    check_issued(
        game, *now.attacked, *now.extra, *now.openings, *(key for one in now.openings.values() for key in one.takers)
    )


def _check_held(game: Game, held: Held) -> None:
    check_present(game, held.user)
    within(len(held.targets), 1, MAX_COMBATANTS, "The number of targets")
    check_issued(game, *held.others, *held.out, *(ref for ref in held.targets if isinstance(ref, int)))
    for label in (ref for ref in held.targets if isinstance(ref, str) and ref):
        new_name(label)
    check_faces(held.faces)
    if not interrupters(game, held.user):
        raise RuleError("Nobody has an opportunity attack to make on its user.")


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
