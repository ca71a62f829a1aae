"""The campaign so far: a recap, and the list of past fights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.features.log import ShowLog
from bot.render.counters import counters_line
from bot.render.reply import Button, Line, Menu, MenuOption, Pieces, Reply, private
from bot.service.context import RequestContext, ServiceRequest, Submit
from bot.store.records import JournalRow
from rules.core.game import Game
from rules.core.names import counted, listed
from rules.errors import RuleError

_PAGE = 10


@dataclass(frozen=True, kw_only=True)
class FetchLog(Submit):
    """The menu under the list of fights."""

    tag = "log.chosen"
    command = "/log"

    def spelled(self, context: RequestContext) -> ShowLog:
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
        # The journal before an import tells of another game, or of another course of this one.
        first = await context.store.row_of(context.stored.id, context.stored.epoch)
        since = first.revision if first and first.entry.imported else 0
        ends = [row async for row in context.store.fight_ends(context.stored.id, since, over)]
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
