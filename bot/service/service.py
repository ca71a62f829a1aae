"""The one way in: every command, button and terminal line is served here."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random, SystemRandom
from secrets import randbits

from bot.replies.reply import Button, Line, Look, Message, Reply, private
from bot.service import button_ids
from bot.service.access import check_access
from bot.service.context import Invocation, RequestContext, ServiceRequest, Submit
from bot.service.playing import play
from bot.service.questions import Answer, ask
from bot.service.queues import Queues
from bot.service.recovery import is_damaged, offer_recovery
from bot.service.reveal import from_journal, readable
from bot.service.timers import fire, gone_quiet
from bot.store.codec import Damaged
from bot.store.errors import Conflict, Duplicate, StoreError, Unconfirmed
from bot.store.links import game_in
from bot.store.records import Stored, Timer
from bot.store.store import Store
from bot.store.timers import Due, claim
from rules.actions.game import StartGame
from rules.actions.timeout import TimeOut
from rules.core.action import Action, Question, Record, Request
from rules.core.names import listed
from rules.core.settings import LOOK
from rules.errors import RuleError

log = logging.getLogger(__name__)

MEMBER_AT_ONCE = 2
MEMBER_WAITING = 100


def _refusal(text: str) -> Reply:
    return private(Line(text))


def fault(interaction: int) -> Reply:
    """The reply to a request that raised an unexpected error."""
    return _refusal(f"The bot hit a fault. /log shows what is saved. Give its host this number: {interaction}.")


def _writes(request: Request) -> bool:
    if isinstance(request, Action):
        return request.record is not Record.READ
    return request.writes if isinstance(request, ServiceRequest) else True


class Service:
    """Serves requests from every front end, with one writer to a game at a time."""

    def __init__(self, store: Store, random: Random | None = None, clock: Callable[[], float] = time.time) -> None:
        self.store, self.clock = store, clock
        self._random = random or SystemRandom()
        self._heavy = Queues(at_once=1)
        self._games, self._members = Queues(at_once=1), Queues(at_once=MEMBER_AT_ONCE)

    async def press(self, invocation: Invocation, button_id: str) -> Reply:
        """Serve the request in the id of a button, a menu or a form, unless that is stale."""
        try:
            request, stamp = button_ids.read_button(button_id)
        except RuleError as error:
            return _refusal(str(error))
        return await self.serve(invocation, request, stamp)

    async def serve(self, invocation: Invocation, request: Request, stamp: str | None = None) -> Reply:
        """Serve a request. Whatever the reply announces has been saved. Never raises: a failure becomes a reply."""
        if self._members.length(invocation.member) >= MEMBER_WAITING:
            return _refusal(f"You have {MEMBER_WAITING} commands waiting, so this one was not run. Slow down.")
        try:
            async with self._members.turn(invocation.member):
                if not (isinstance(request, ServiceRequest) and request.heavy):
                    return await self._serve(invocation, request, stamp)
                context = await self.look(invocation)
                context.authorize(request)  # before any work is done for it, such as fetching an upload
                async with self._heavy.turn(context.stored.id):
                    return await self._serve(invocation, await request.prepared(), stamp)
        except RuleError as error:
            return _refusal(str(error))
        except StoreError as error:
            log.error("Interaction %d (%s): %s", invocation.interaction, request.command, error)
            if isinstance(error, Unconfirmed):
                return _refusal(f"{error} This may have been saved: check /log or what you changed before you retry.")
            return _refusal(f"{error} This was not saved; /log shows what was. Try again, or tell the bot's host.")
        except Exception:
            log.exception(
                "Interaction %d (%s) in channel %d failed", invocation.interaction, request.command, invocation.channel
            )
            return fault(invocation.interaction)

    async def _serve(self, invocation: Invocation, request: Request, stamp: str | None) -> Reply:
        game = await self._game_of(invocation, request)
        if not _writes(request):
            return await self._attempt(self._context(invocation, await self.store.load(game)), request, stamp)
        async with self._games.turn(game):
            return await self._write(invocation, game, request, stamp)

    async def look(self, invocation: Invocation) -> RequestContext:
        """A context for reading the game as it stands, which suggestions use. It may refuse, as `serve` does."""
        return self._context(invocation, await self.store.load(await self._game_of(invocation)))

    async def fire(self, row: Due, up_since: float) -> Reply | None:
        """The reminder or the time-out of a timer that is due, unless play or another process was first."""
        async with self._games.turn(row.game):
            nobody = Invocation(-1 - randbits(62), row.game, 0, "Time-out")  # no interaction has a negative id
            context = self._context(nobody, await self.store.load(row.game))
            try:
                time_out = partial(_time_out, context)
                reply = await fire(self.store, context.game, row, int(self.clock()), up_since, time_out)
            except Conflict:
                return None
            except StoreError:
                raise
            except Exception:
                with suppress(Conflict):  # or it would stay first in line, and hold up every other game's
                    await claim(self.store, row, None)
                raise
        if reply:
            reply.game = row.game
            assign_ids(reply.public, context.stored)
        return reply

    def _context(self, invocation: Invocation, stored: Stored) -> RequestContext:
        return RequestContext(self.store, self._random, invocation, stored, clock=self.clock)

    async def _game_of(self, invocation: Invocation, request: Request | None = None) -> int:
        """The id of the game played here. Refuses a caller whom a link would show more than Discord does."""
        game = await self._played_here(invocation, request)
        linked = game not in (invocation.channel, invocation.parent)
        if linked and not (isinstance(request, ServiceRequest) and request.for_outsiders):
            await check_access(self._context(invocation, await self.store.load(game)))
        return game

    async def _played_here(self, invocation: Invocation, request: Request | None) -> int:
        """A thread plays its channel's game. /game start is how it gets one of its own."""
        game = await game_in(self.store, invocation.channel)
        if game != invocation.channel or invocation.parent is None or isinstance(request, StartGame):
            return game
        if (await self.store.load(invocation.channel)).revision:
            return invocation.channel
        shared = await self._shared_game(invocation, isinstance(request, ServiceRequest) and request.reaches_forum)
        return shared.id if shared else invocation.channel

    async def _shared_game(self, invocation: Invocation, reach_forum: bool = False) -> Stored | None:
        """The game that a thread plays while it has none of its own: its channel's, but for a post only an old one."""
        if invocation.parent is None:
            return None
        shared = await self.store.load(await game_in(self.store, invocation.parent))
        if not invocation.in_forum or invocation.channel <= shared.shared_until or (reach_forum and shared.revision):
            return shared
        return None

    async def _check_thread_game(self, context: RequestContext) -> None:
        """Let only the channel's GMs give a thread its own game, since the thread then stops playing theirs."""
        invocation = context.invocation
        if invocation.manager or context.stored.revision or context.stored.id != invocation.channel:
            return
        if (shared := await self._shared_game(invocation)) is None:
            return
        caller = self._context(invocation, shared).caller
        if not (caller.gm or caller.no_gm):
            raise RuleError(
                "This thread plays its channel's game. Only a GM of that game, or a member with Manage Server, can "
                "give it one of its own. Ask them to run /game start here, then add you with /game gm."
            )

    async def _write(self, invocation: Invocation, game: int, request: Request, stamp: str | None) -> Reply:
        """Try the cached game. If nothing commits, reload it, and retry if it has changed."""
        stored = self.store.cached(game) or await self.store.load(game)
        while True:
            context = self._context(invocation, stored)
            try:
                reply = await self._attempt(context, request, stamp)
            except (Conflict, Duplicate):
                reply = None
            if reply and context.committed:
                return reply
            if row := await self.store.journal.row_of(game, invocation.interaction):
                return private(Line("This was already done:"), *from_journal(readable(row, context.caller)))
            tried, stored = stored, await self.store.load(game)
            if (stored.epoch, stored.revision) == (tried.epoch, tried.revision):
                return reply or _refusal("This was already done.")

    async def _attempt(self, context: RequestContext, request: Request, stamp: str | None) -> Reply:
        """Serve the request once, against the revision in the context."""
        try:
            reply = await self._run(context, request, stamp)
        except Question as question:
            reply = await ask(context, question) if _writes(request) else _list_choices(question)
        except RuleError as error:
            return _refusal(str(error))
        except (StoreError, Conflict, Duplicate):
            raise
        except Exception as error:
            if not context.committed and await is_damaged(context.stored):
                log.warning("Game %d is damaged. `strikechain check` says how.", context.stored.id)
                reply = await offer_recovery(context)
            elif isinstance(error, Damaged):
                return _refusal(
                    "The saved state before that action is damaged, so it cannot be taken back. Play goes on."
                )
            else:
                raise
        reply.game, reply.to_gm = context.stored.id, context.caller.gm or context.caller.no_gm
        if form := reply.form:
            reply.form = form._replace(
                id=button_ids.form_id(form.request, context.stored, context.invocation.interaction)
            )
        for message in (reply.public, reply.private, *reply.cards):
            assign_ids(message, context.stored)
        return reply

    async def _run(self, context: RequestContext, request: Request, stamp: str | None) -> Reply:
        if context.stored.damaged and request.needs_game:
            return await offer_recovery(context)
        await self._check_thread_game(context)
        if isinstance(request, Submit):
            return await self._submit(context, request, stamp)
        if stamp is not None and not (isinstance(request, ServiceRequest) and request.never_stale):
            button_ids.check_stamp(request, stamp, context.stored)
        if isinstance(request, Answer):
            return await self._run(context, *await request.chosen(context))
        context.authorize(request)
        assert isinstance(request, Action | ServiceRequest)
        reply = await (play(context, request) if isinstance(request, Action) else request.serve(context))
        if reply.form and not reply.private:
            reply.private.add([Line(reply.form.title), Button("Open the form", request, "main")])
        return reply

    async def _submit(self, context: RequestContext, submit: Submit, stamp: str | None) -> Reply:
        try:
            if stamp is not None:
                button_ids.check_stamp(submit, stamp, context.stored)
            context.authorize(submit)
            submit = await submit.restored(context)
            reply = await self._run(context, submit.request(context), None)
        except RuleError as error:
            refusal = submit.refused(context, error)
            reply = await ask(context, refusal) if isinstance(refusal, Question) else _refusal(str(refusal))
        else:
            await submit.finish(context, reply)
        await submit.redraw(context, reply)
        return reply


async def _time_out(context: RequestContext, timer: Timer) -> Reply:
    before, context.timed_out = context.game, timer
    reply = await play(context, TimeOut())
    reply.public.add(gone_quiet(timer, before, context.game))
    return reply


def _list_choices(question: Question) -> Reply:
    """List a question's choices in words. A request that only reads cannot save the question that buttons need."""
    return _refusal(f"{question.text} Name one of {listed((choice.label for choice in question.choices), 'or')}.")


def look_of(stored: Stored) -> Look:
    return "cards" if LOOK.of(stored.game) == "cards" else "plain"


def assign_ids(message: Message, stored: Stored) -> None:
    """Give the message its game's look, and each of its buttons and menus an id."""
    message.look = look_of(stored)
    message.buttons = [button._replace(id=button_ids.button_id(button.request, stored)) for button in message.buttons]
    message.menus = [menu._replace(id=button_ids.menu_id(menu.key, menu.request, stored)) for menu in message.menus]
