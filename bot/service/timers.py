"""A fight's timer: what a change to the game does to it, and the reminder or time-out when it is due."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.replies.board import fight_buttons
from bot.replies.reply import Line, Reply, turn_line
from bot.store.records import Change, Timer
from bot.store.store import Store
from bot.store.timers import Due, claim, decoded, timer_of
from rules.actions.timeout import awaited_players
from rules.core.game import Game
from rules.core.scenes import fighters
from rules.core.settings import TURN_PINGS, TURN_REMINDER, TURN_TIMEOUT
from rules.core.view import View
from rules.systems import system_of

GRACE = 3600  # seconds that a player gets once the bot is back, unless turn_timeout is shorter
_LATE = 600  # seconds; a time-out that is later than this was missed, so the bot was out of reach
_QUIET = "Nobody has answered for a round, so reminders and time-outs stop until someone takes a turn."


def _limits(game: Game) -> tuple[int, int]:
    return TURN_REMINDER.of(game), TURN_TIMEOUT.of(game)


def _awaited(game: Game) -> set[int]:
    return {one.id for one in awaited_players(game)}


def _passed(game: Game) -> set[int]:
    """Those whom a time-out passes. To be silent on someone else's turn costs no turn."""
    awaited, acting = _awaited(game), {one.id for one in system_of(game).acting(game)}
    return set() if acting and not acting & awaited else awaited


def _started(game: Game, now: int, since: int, passed: tuple[int, ...] = ()) -> Timer:
    """A timer that runs from now. Nothing is due unless a player is awaited who has not just been passed."""
    reminder, timeout = _limits(game)
    if not (reminder or timeout) or not _awaited(game).difference(passed):
        return Timer(since, passed=passed)
    if 0 < timeout <= reminder:  # it would come too late, and they would lose the turn unwarned
        reminder = timeout // 2
    return Timer(since, now + reminder if reminder else None, now + timeout if timeout else None, passed)


async def timers_after(store: Store, change: Change, now: int, timed_out: Timer | None) -> dict[int, Timer]:
    """The timers to save with this change, by their scenes. `timed_out` is the one that caused the change."""
    before, after = change.before.game, change.after.game
    if after is before and not change.replaced:
        return {}
    everywhere = change.replaced or _limits(before) != _limits(after)
    scenes = [number for number, _ in fighters(after)] if everywhere else [change.after.scene]
    timers = {number: await _timer_after(store, change, number, now, timed_out) for number in scenes}
    return {number: timer for number, timer in timers.items() if timer}


async def _timer_after(store: Store, change: Change, scene: int, now: int, timed_out: Timer | None) -> Timer | None:
    """One scene's new timer, or None to leave it."""
    before, after = change.before.at(scene).here, change.after.at(scene).here
    if after.fight is None:
        return None
    if change.replaced or before.fight is None:
        return _started(after, now, now)
    if timed_out:
        return _started(after, now, now, (*timed_out.passed, *sorted(_passed(before))))
    seen = change.row and change.row.entry.public  # or the board's time would give a secret step away
    if seen and system_of(before).turn_key(before) != system_of(after).turn_key(after):
        return _started(after, now, now)
    if _limits(before) != _limits(after) or (any(_limits(after)) and _awaited(after) - _awaited(before)):
        old = await timer_of(store, change.after.id, scene)
        return _started(after, now, old.since if old else now)
    return None


async def fire(
    store: Store, game: Game, row: Due, now: int, up_since: float, time_out: Callable[[Timer], Awaitable[Reply]]
) -> Reply | None:
    """Remind, or call `time_out`, if there is still cause. Raises Conflict if play or another process was first."""
    timer = decoded(row.timer)
    if not (timer and game.fight and awaited_players(game)):
        await claim(store, row, None)
        return None
    grace = min(GRACE, TURN_TIMEOUT.of(game))
    if timer.deadline is None or now < timer.deadline:
        deadline = timer.deadline and max(timer.deadline, int(up_since) + grace)
    elif timer.deadline < int(up_since) + grace or now > timer.deadline + _LATE:
        deadline = now + grace
    elif await timer_of(store, row.game, row.scene) == timer:
        return await time_out(timer)  # the timer was read after the game, so the time-out's commit is the claim
    else:
        return None
    await claim(store, row, replace(timer, reminder=None, deadline=deadline))
    return _reminder(game, deadline)


def gone_quiet(timer: Timer, before: Game, after: Game) -> list[Line]:
    """What to add to a time-out that leaves nobody to wait for but those who have just been passed."""
    awaited = _awaited(after)
    return [Line(_QUIET, "hint", keep=True)] if awaited and awaited <= {*timer.passed, *_passed(before)} else []


def _reminder(game: Game, deadline: int | None) -> Reply:
    pings, reply = TURN_PINGS.of(game), Reply()
    for one in awaited_players(game):
        reply.public.add([turn_line(f"Still waiting for {one.name}.", one.player if pings else None)])
        if pings and one.borrower:
            reply.public.add([turn_line(f"{one.name} is lent to", one.borrower)])
    if deadline:
        reply.public.add([Line("Time is up", "hint", keep=True, when=deadline)])
    reply.public.add(fight_buttons(View(game, gm=False)))
    return reply
