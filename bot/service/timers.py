"""A fight's timer: what a change to the game does to it, and the reminder or time-out when it is due."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import cast

from bot.replies.board import heading, next_buttons
from bot.replies.reply import Line, Pieces, Reply, Style, turn_line
from bot.service.calls import gm_of
from bot.store.errors import Conflict
from bot.store.records import Change, Stored, Timer
from bot.store.store import Store
from bot.store.timers import Due, claim, decoded, row_of, timer_of
from rules.actions.timeout import awaited_players, has_clocks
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
    """A timer that runs from now. The GM is only reminded, and players who have just been passed not even that."""
    (reminder, timeout), awaited = _limits(game), _awaited(game)
    if awaited and awaited <= set(passed):
        return Timer(since, passed=passed)
    if reminder and 0 < timeout <= reminder:  # it would come too late, and they would lose the turn unwarned
        reminder = timeout // 2
    return Timer(since, now + reminder if reminder else None, now + timeout if timeout and awaited else None, passed)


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
    """One scene's new timer, or None to leave it. Its clocks stand until those who are awaited have been told."""
    before, after = change.before.at(scene).here, change.after.at(scene).here
    if after.fight is None:
        return None
    here, fresh, step = scene == change.after.scene, change.replaced or before.fight is None, change.after.revision
    if timed_out:
        passed = (*timed_out.passed, *sorted(_passed(before)))
        return replace(_started(after, now, now, passed), untold=now, step=step)
    seen = here and change.row and change.row.entry.public  # or the board's time would give a secret step away
    new_turn = fresh or (seen and system_of(before).turn_key(before) != system_of(after).turn_key(after))
    if not has_clocks(after) and (new_turn or not has_clocks(before)):
        return Timer(now) if new_turn else None

    old = (None if fresh else await timer_of(store, change.after.id, scene)) or Timer(now)
    was, awaited = _awaited(before), _awaited(after)
    to_gm = seen and (was or fresh) and not awaited
    resumed = seen and old.stopped and not old.due
    if not (new_turn or to_gm or resumed or awaited - was or _limits(before) != _limits(after)):
        return None
    timer = replace(_started(after, now, now if new_turn else old.since), stopped=old.stopped)
    if not (has_clocks(after) and (awaited or to_gm or old.stopped)):
        return timer
    # The reply is no word to another scene, nor to one who missed the last, nor proof that the bot can post again.
    missed = old.untold is not None and not new_turn and awaited & was
    return replace(timer, untold=now, step=step if here and not (missed or old.stopped) else 0)


def _tried_again(timer: Timer, now: int) -> Timer:
    """The timer at another try to tell those awaited. The time since the last try does not count."""
    if timer.untold is None:
        return replace(timer, untold=now)
    lost = now - timer.untold
    reminder, deadline = (time and time + lost for time in (timer.reminder, timer.deadline))
    return replace(timer, reminder=reminder, deadline=deadline, untold=now, tries=timer.tries + 1)


async def fire(
    store: Store, stored: Stored, row: Due, now: int, up_since: float, time_out: Callable[[Timer], Awaitable[Reply]]
) -> Reply | None:
    """Remind, or call `time_out`, if there is still cause. Raises Conflict if play or another process was first."""
    game, timer = stored.here, decoded(row.timer)
    if not (timer and game.fight):
        await claim(store, row, None)
        return None
    grace, reply = min(GRACE, TURN_TIMEOUT.of(game)), Reply(tells=timer.step)
    if timer.untold is not None:
        reply.public.add(await _unposted_time_out(store, row.game, timer.step))
        reply.board = "changed"
    elif not awaited_players(game):
        timer = replace(timer, reminder=None, deadline=None)
    elif timer.deadline is None or now < timer.deadline:
        timer = replace(timer, reminder=None)
    elif timer.deadline < int(up_since) + grace or now > timer.deadline + _LATE:
        timer = replace(timer, reminder=None, deadline=now + grace)
    elif await timer_of(store, row.game, row.scene) == timer:
        return await time_out(timer)  # the timer was read after the game, so the time-out's commit is the claim
    else:
        return None
    timer = _tried_again(timer, now)
    timer = replace(timer, deadline=timer.deadline and max(timer.deadline, int(up_since) + grace))
    await claim(store, row, timer)
    reply.public.add(_reminder(stored, timer))
    return reply


async def _unposted_time_out(store: Store, game: int, step: int) -> list[Line]:
    """What the step said, if it was a time-out. Those have no member behind them, who would know of it."""
    row = await store.journal.row(game, step) if step else None
    return [Line(text, cast(Style, style)) for text, style in row.entry.public] if row and row.interaction < 0 else []


async def start_clocks(store: Store, game: int, scene: int, step: int) -> None:
    """Those awaited have been told of this step. A timer that has since been replaced is left alone."""
    row = await row_of(store, game, scene)
    if row and (timer := decoded(row.timer)) and timer.untold is not None and timer.step == step:
        with suppress(Conflict):
            await claim(store, row, replace(timer, untold=None, tries=0, step=0, stopped=False))


async def put_off(store: Store, row: Due, now: int) -> bool:
    """Hold a timer that is due, as if its message had been lost. Return False if play or another process was first."""
    timer = decoded(row.timer)
    try:
        await claim(store, row, timer and _tried_again(timer, now))
    except Conflict:
        return False
    return True


async def stop_clocks(store: Store, game: int, scene: int) -> None:
    """The bot cannot post in this scene, so nothing more is due until it is played in."""
    row = await row_of(store, game, scene)
    if row and (timer := decoded(row.timer)):
        with suppress(Conflict):
            await claim(store, row, Timer(timer.since, stopped=True))


def gone_quiet(timer: Timer, before: Game, after: Stored) -> list[Line]:
    """What to add to a time-out that leaves nobody to wait for but those who have just been passed."""
    awaited, gm = _awaited(after.here), gm_of(after) if TURN_PINGS.of(after.game) else None
    return [Line(_QUIET, "hint", gm, keep=True)] if awaited and awaited <= {*timer.passed, *_passed(before)} else []


def _reminder(stored: Stored, timer: Timer) -> Pieces:
    game = stored.here
    pings, awaited = TURN_PINGS.of(game), awaited_players(game)
    if not awaited:
        yield turn_line("Still waiting for the GM.", gm_of(stored) if pings else None)
    for one in awaited:
        yield turn_line(f"Still waiting for {one.name}.", one.player if pings else None)
        if pings and one.borrower:
            yield turn_line(f"{one.name} is lent to", one.borrower)
    if awaited and not _passed(game):  # it is not their turn, so say what they are to answer
        yield Line(f"{heading(View(game, gm=False)).text}.", "hint", keep=True)
    if awaited and timer.deadline:
        yield Line("Time runs out", "hint", keep=True, when=timer.deadline)
    elif awaited and _awaited(game) <= set(timer.passed):
        yield Line(_QUIET, "hint", keep=True)
    yield from next_buttons(View(game, gm=False))
