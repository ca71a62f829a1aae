"""One attempt at one request, on one revision of a game."""

import time
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, ClassVar

from bot.render.reply import Message, Reply
from bot.service import button_ids
from bot.service.audience import to_journal
from bot.service.invocation import Invocation
from bot.store import codec
from bot.store.records import Change, Gm, JournalEntry, JournalRow, Stored, Titles
from bot.store.store import Store
from rules.core.action import Request, Right
from rules.core.game import Caller, Game
from rules.core.view import View


@dataclass
class RequestContext:
    store: Store
    random: Random
    invocation: Invocation
    stored: Stored
    gms: tuple[Gm, ...] = field(init=False)  # saved by the commit
    answering: int | None = None  # the question that the commit uses up
    committed: bool = False

    def __post_init__(self) -> None:
        self.gms = self.stored.gms

    @property
    def game(self) -> Game:
        return self.stored.game

    @property
    def caller(self) -> Caller:
        invocation = self.invocation
        gm = any(gm.id in invocation.roles if gm.role else gm.id == invocation.member for gm in self.gms)
        return Caller(invocation.member, invocation.name, gm, no_gm=not self.gms)

    @property
    def view(self) -> View:
        """The game as the caller may know it."""
        return View(self.game, self.caller.gm)

    def admit(self, request: Request) -> None:
        request.right.check(self.caller, request.command)
        if request.right is Right.FOUNDER and not self.gms:
            self.gms = (Gm(self.invocation.member, self.invocation.name),)

    def note(self, request: Request, public: Message, full: Message | None = None) -> JournalEntry:
        """A journal entry for something that is not an undo step."""
        lines = to_journal(full) if full else ()
        return JournalEntry(
            int(time.time()),
            self.caller,
            "note",
            button_ids.encode(request),
            to_journal(public),
            full=lines,
            titles=titles(public, Message(), full or public),
        )

    def upcoming(self, replaced: bool = False) -> Stored:
        """The stored game under its next revision."""
        stored = self.stored
        epoch = self.invocation.interaction if replaced or stored.revision == 0 else stored.epoch
        return replace(stored, epoch=epoch, revision=stored.revision + 1)

    async def commit(self, entry: JournalEntry | None, game: Game | None = None, steps: int = 0, **change: Any) -> None:
        """Save, at most once a context. `steps` moves the undo depth; `change` sets fields of `Change`."""
        before = self.stored
        after = replace(self.upcoming(change.get("replaced", False)), gms=self.gms, depth=before.depth + steps)
        if game is not None and game is not before.game:
            after = replace(after, game=game, document=codec.encode_game(game))
        logged = after.game if change.get("replaced") else before.game
        fight = logged.fight.number if logged.fight else logged.fights + 1
        row = (
            JournalRow(after.revision, self.invocation.interaction, fight, entry, sealed=bool(entry.sealed))
            if entry
            else None
        )
        await self.store.commit(Change(before, after, row, answered=self.answering, **change))
        self.stored, self.committed = after, True


@dataclass(frozen=True, kw_only=True)
class ServiceRequest(Request):
    """A request that needs more than the rules: the journal, the GMs, a file."""

    writes: ClassVar[bool] = False  # one that only reads does not hold up the game
    slow: ClassVar[bool] = False  # show at once that the bot is working
    lasting: ClassVar[bool] = False  # its button is about no one game, so it never goes stale

    async def prepared(self) -> Request:
        """Slow work that needs no game, done before taking its lock."""
        return self

    async def serve(self, context: RequestContext) -> Reply:
        raise NotImplementedError


def _title(message: Message) -> str:
    """The message's headline, or else its first line."""
    lines = [line for line in message.lines if line.style == "headline"] or message.lines
    return lines[0].text.rstrip(".") if lines else ""


def titles(public: Message, sealed: Message, full: Message) -> Titles:
    """What each audience will call the journal entry that holds these messages."""
    return Titles(table=_title(public), revealed=_title(sealed), gm=_title(full or public))
