"""What a change to the game does to its fight's timer."""

from bot.store.records import Change, Timer
from bot.store.store import Store
from bot.store.timers import timer_of
from rules.actions.timeout import awaited_players
from rules.core.game import Game
from rules.core.settings import TURN_REMINDER, TURN_TIMEOUT
from rules.systems import system_of


def _limits(game: Game) -> tuple[int, int]:
    return TURN_REMINDER.of(game), TURN_TIMEOUT.of(game)


def _awaited(game: Game) -> set[int]:
    return {one.id for one in awaited_players(game)}


def _started(game: Game, now: int, since: int, passed: tuple[int, ...] = ()) -> Timer:
    """A timer that runs from now. Nothing is due unless a player is awaited who has not just been passed."""
    reminder, timeout = _limits(game)
    if not (reminder or timeout) or not _awaited(game).difference(passed):
        return Timer(since, passed=passed)
    if 0 < timeout <= reminder:  # it would come too late, and they would lose the turn unwarned
        reminder = timeout // 2
    return Timer(since, now + reminder if reminder else None, now + timeout if timeout else None, passed)


async def timer_after(store: Store, change: Change, now: int, timed_out: Timer | None) -> Timer | None:
    """The timer to save with this change, or None to leave it. `timed_out` is the one that caused the change."""
    before, after = change.before.game, change.after.game
    if after.fight is None or (after is before and not change.replaced):
        return None
    if change.replaced or before.fight is None:
        return _started(after, now, now)
    if timed_out:
        return _started(after, now, now, (*timed_out.passed, *sorted(_awaited(before))))
    seen = change.row and change.row.entry.public  # or the board's time would give a secret step away
    if seen and system_of(before).turn_key(before) != system_of(after).turn_key(after):
        return _started(after, now, now)
    if _limits(before) != _limits(after) or (any(_limits(after)) and _awaited(after) - _awaited(before)):
        old = await timer_of(store, change.after.id, after.fight.number)
        return _started(after, now, old.since if old else now)
    return None
