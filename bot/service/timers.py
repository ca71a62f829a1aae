"""Reminders and time-outs: what happens when a fight's timer is due."""

from dataclasses import replace
from secrets import randbits

from bot.replies.board import fight_buttons
from bot.replies.reply import Line, Reply, turn_line
from bot.service.context import Invocation, RequestContext
from bot.service.playing import play
from bot.store.records import Timer
from bot.store.timers import Due, claim, decoded, timer_of
from rules.actions.timeout import TimeOut, awaited_players
from rules.core.game import Caller, Game
from rules.core.settings import TURN_PINGS, TURN_TIMEOUT
from rules.core.view import View

GRACE = 3600  # seconds that a player gets once the bot is back, unless turn_timeout is shorter
_LATE = 600  # seconds; a time-out that is later than this was missed, so the bot was out of reach
_QUIET = "Nobody has answered for a round, so reminders and time-outs stop until someone takes a turn."


class TimerContext(RequestContext):
    """The bot acting by itself, with a GM's rights."""

    @property
    def caller(self) -> Caller:
        return Caller(self.invocation.member, self.invocation.name, gm=True)


def timer_invocation(game: int) -> Invocation:
    """No member's, with a negative id that no interaction can have."""
    return Invocation(-1 - randbits(62), game, 0, "Time-out")


async def fire(context: TimerContext, row: Due, up_since: float) -> Reply | None:
    """Remind or time out, if there is still cause. Raises Conflict if play or another process was first."""
    store, game, now = context.store, context.game, int(context.clock())
    timer = decoded(row.timer)
    if not (timer and game.fight and game.fight.number == row.fight and awaited_players(game)):
        await claim(store, row, None)
        return None
    grace = min(GRACE, TURN_TIMEOUT.of(game))
    if timer.deadline is None or now < timer.deadline:
        deadline = timer.deadline and max(timer.deadline, int(up_since) + grace)
    elif timer.deadline < int(up_since) + grace or now > timer.deadline + _LATE:
        deadline = now + grace
    else:
        return await _time_out(context, row, timer)
    await claim(store, row, replace(timer, reminder=None, deadline=deadline))
    return _reminder(game, deadline)


async def _time_out(context: TimerContext, row: Due, timer: Timer) -> Reply | None:
    # Read after the game was, so the timer is that revision's. The commit is then the claim.
    if await timer_of(context.store, row.game, row.fight) != timer:
        return None
    context.timed_out = timer
    passed = {*timer.passed, *(one.id for one in awaited_players(context.game))}
    reply = await play(context, TimeOut())
    if (awaited := awaited_players(context.game)) and all(one.id in passed for one in awaited):
        reply.public.add([Line(_QUIET, "hint", keep=True)])
    return reply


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
