"""/log: a fight as a file to read, and a recap of the campaign."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Annotated

from bot.cogs.counters import counters_line
from bot.commands.slash import Option, slash
from bot.replies.reply import Button, File, Line, Menu, MenuOption, Pieces, Reply, private
from bot.service.context import RequestContext, ServiceRequest, Submit
from bot.service.reveal import owns_secret, readable
from bot.store.offload import LARGE, offload
from bot.store.records import JournalRow, Lines
from rules.core.game import Caller, Game
from rules.core.names import counted, listed, tidy
from rules.errors import RuleError

MAX_BYTES = 4_000_000
_PAGE = 10


def _paragraph(row: JournalRow, lines: Lines, caller: Caller) -> Iterator[str]:
    marks = " [UNDONE]" if row.undone else ""
    if row.sealed and ((caller.gm and row.entry.full) or owns_secret(caller, row)):
        marks += " [not revealed]"
    yield f"{datetime.fromtimestamp(row.entry.at, UTC):%Y-%m-%d %H:%M} UTC, {tidy(row.entry.caller.name)}{marks}"
    yield from (f"    {tidy(text)}" for text, _ in lines)
    yield ""


@dataclass(frozen=True, kw_only=True)
class ShowLog(ServiceRequest):
    """Send the log of one fight and of what led up to it. By default: the newest fight, and everything since."""

    tag = "log"
    command = "/log"
    heavy = True

    fight: int | None = None

    async def serve(self, context: RequestContext) -> Reply:
        newest = context.game.fights
        if self.fight is not None and not 1 <= self.fight <= newest:
            raise RuleError(f"This game has had {counted(newest, 'fight')}. Leave out fight to get the newest log.")
        number = self.fight or newest
        paragraphs, size, cut = [], 0, ""
        current = context.game.fight
        title = current.title if current and current.number == number else ""
        async for row in context.store.journal.history(
            context.stored.id, [number] if self.fight else range(number, number + 3), dice=False
        ):
            if row.entry.ended and row.fight == number and not row.undone:
                title = title or row.entry.ended.title
            if lines := readable(row, context.caller):
                join = partial("\n".join, _paragraph(row, lines, context.caller))
                paragraphs.append(await offload(join, sum(len(text) for text, _ in lines) > LARGE))
                size += len(paragraphs[-1].encode())
            if size > MAX_BYTES:
                cut = " It holds only the newest 4 MB."
                break
        if not paragraphs:
            raise RuleError("Nothing has been logged here yet. /attack or /roll makes a start.")
        title = title or (f"Fight {number}" if number else "This game so far")
        text = "\n".join([f"{title}\n", *reversed(paragraphs)])
        copy = " This is the GM's copy, secrets included." if context.caller.gm else ""
        name = f"fight-{number}.txt" if number else "log.txt"
        return private(
            Line(f"{title}: {counted(len(paragraphs), 'entry', 'entries')}.{cut}{copy}"), File(name, text.encode())
        )


@dataclass(frozen=True, kw_only=True)
class FetchLog(Submit):
    """The menu under the list of fights."""

    tag = "log.chosen"
    command = "/log"

    def request(self, context: RequestContext) -> ShowLog:
        chosen = context.invocation.typed("fight") or ""
        if not chosen.isdecimal():
            raise RuleError("Choose a fight from the menu.")
        return ShowLog(fight=int(chosen))


@dataclass(frozen=True, kw_only=True)
class ShowCampaign(ServiceRequest):
    """A recap and a page of past fights, newest first. It holds only what the whole table has seen."""

    tag = "log.campaign"
    command = "/log"
    heavy = True

    before: int | None = None  # a fight's number, for the later pages

    async def serve(self, context: RequestContext) -> Reply:
        game = context.game
        over = game.fights - bool(game.fight)
        since = await context.store.journal.last_import(context.stored.id, context.stored.epoch)
        ends = [row async for row in context.store.journal.fight_ends(context.stored.id, since, over)]
        older = [row for row in ends if self.before is None or row.fight < self.before]
        reply = private(*(_recap(game, over, ends) if self.before is None else ()), *_page(older[:_PAGE]))
        if older[_PAGE:]:
            reply.private.add([Button("Older fights", ShowCampaign(before=older[_PAGE - 1].fight))])
        if not reply.private:
            raise RuleError("No fight that early is listed. /log campaign:True shows the newest.")
        return reply


def _title(row: JournalRow) -> str:
    return row.entry.ended.title if row.entry.ended else f"Fight {row.fight}"


def _date(row: JournalRow) -> str:
    return f"{datetime.fromtimestamp(row.entry.at, UTC):%Y-%m-%d}" if row.entry.at else "an unknown date"


def _facts(row: JournalRow) -> str:
    ended = row.entry.ended
    return f"{_date(row)}, {counted(ended.rounds, 'round')}, {ended.outcome}" if ended else _date(row)


def _page(ends: Sequence[JournalRow]) -> Pieces:
    if ends:
        yield Line("Past fights", "headline")
        yield from (Line(f"{_title(row)} ({_facts(row)})") for row in ends)
        options = tuple(MenuOption(_title(row), str(row.fight), _facts(row)) for row in ends)
        yield Menu("fight", "Get a fight's log", options, FetchLog())


def _recap(game: Game, over: int, ends: Sequence[JournalRow]) -> Iterator[Line]:
    yield Line("The campaign so far", "headline")
    if not over:
        yield Line("No fight has ended yet.")
    if ends:
        yield Line(f"{counted(len(ends), 'fight')} since {_date(ends[-1])}.")
    if known := [row.entry.ended for row in ends if row.entry.ended]:
        won, lost = (sum(fight.outcome == outcome for fight in known) for outcome in ("won", "lost"))
        rounds, felled = sum(fight.rounds for fight in known), sum(fight.felled for fight in known)
        part = f"Of the {len(known)} with a known outcome: " if len(known) < len(ends) else ""
        yield Line(
            f"{part}{won} won and {lost} lost, in {counted(rounds, 'round')}, with {counted(felled, 'foe')} down."
        )
        if known[1:]:
            longest = max(known, key=lambda fight: fight.rounds)
            yield Line(f"The longest, at {counted(longest.rounds, 'round')}, was {longest.title}.")
    if missing := over - len(ends):
        yield Line(f"Not listed: {counted(missing, 'fight')} from before the game was imported.")
    if game.fight:
        yield Line(f"{game.fight.title} is on, in round {game.round}.")
    if game.party:
        yield Line(f"The party: {listed(one.name for one in game.party)}")
    if game.counters:
        yield counters_line("They share", game.counters)


@slash("log")
def log(
    fight: Annotated[int | None, Option("The fight's number; by default the newest", leads=True)] = None,
    campaign: Annotated[
        bool, Option("Show a recap and past fights instead; with fight, the list from that one back")
    ] = False,
) -> ShowLog | ShowCampaign:
    """Get a fight as a file, with every die, or a recap of the campaign"""
    if campaign:
        return ShowCampaign(before=None if fight is None else fight + 1)
    return ShowLog(fight=fight)
