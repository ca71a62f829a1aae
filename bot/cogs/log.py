"""/log: a fight as a file to read, and a recap of the campaign."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Annotated

from bot.cogs.counters.replies import counters_line
from bot.commands.slash import Option, slash
from bot.replies.reply import Button, File, Line, Menu, MenuOption, Pieces, Reply, private
from bot.service.context import RequestContext, ServiceRequest, Submit
from bot.service.reveal import owns_secret, readable
from bot.service.visibility import visible, visible_rows
from bot.store.offload import LARGE, offload
from bot.store.records import JournalRow, Lines
from rules.core.game import HOME, Caller, Game, Scene
from rules.core.names import counted, listed, tidy
from rules.core.scenes import scene_of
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


def _in(title: str, scene: Scene) -> str:
    return f"{title} in {scene.name}" if scene.name else title


@dataclass(frozen=True, kw_only=True)
class ShowLog(ServiceRequest):
    """Send the log of one fight and of what led up to it. By default: the newest fight, and everything since."""

    tag = "log"
    command = "/log"
    heavy = True

    fight: int | None = None
    scene: int | None = None  # by default this one; of another, the whole log unless a fight is named

    async def serve(self, context: RequestContext) -> Reply:
        stored = context.stored if self.scene is None else context.stored.at(self.scene)
        known = stored.scene == HOME or stored.scene in stored.game.scenes
        if stored is not context.stored and not (known and await visible(context, [stored.scene])):
            raise RuleError("That is over: no such scene is open to you. /scene list shows those that are.")
        newest, whole = stored.here.fights, self.scene is not None and self.fight is None
        if self.fight is not None and not 1 <= self.fight <= newest:
            had = f"This {'scene' if stored.scene else 'game'} has had {counted(newest, 'fight')}"
            raise RuleError(f"{had}. Leave out fight to get the newest log.")
        number = 0 if whole else self.fight or newest
        paragraphs, size, cut = [], 0, ""
        current = stored.here.fight
        title = current.title if current and current.number == number else ""
        fights = None if whole else [number] if self.fight else range(number, number + 3)
        async for row in visible_rows(context, context.store.journal.history(stored.id, fights, False, stored.scene)):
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
        scene = scene_of(stored.game, stored.scene)
        title = _in(title or f"Fight {number}", scene) if number else scene.name or "This game so far"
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
        fight, _, scene = (context.invocation.typed("fight") or "").partition(" ")
        if not (fight.isdecimal() and (scene or "0").isdecimal()):
            raise RuleError("Choose a fight from the menu.")
        return ShowLog(fight=int(fight), scene=int(scene or HOME))


@dataclass(frozen=True, kw_only=True)
class FetchSceneLog(Submit):
    """The menu of closed scenes."""

    tag = "log.scene"
    command = "/log"

    def request(self, context: RequestContext) -> ShowLog:
        chosen = context.invocation.typed("scene") or ""
        if not chosen.isdecimal():
            raise RuleError("Choose a scene from the menu.")
        return ShowLog(scene=int(chosen))


@dataclass(frozen=True, kw_only=True)
class ShowCampaign(ServiceRequest):
    """A recap and a page of past fights, newest first. It holds only what all have seen, in the caller's scenes."""

    tag = "log.campaign"
    command = "/log"
    heavy = True

    before: int | None = None  # a fight's number, to list only this scene's earlier ones
    older_than: int | None = None  # a revision, for the later pages

    async def serve(self, context: RequestContext) -> Reply:
        stored, whole = context.stored, context.stored.game
        fought = [number for number in (HOME, *whole.scenes) if scene_of(whole, number).fights]
        scenes = {number: scene_of(whole, number) for number in await visible(context, fought)}
        over = {number: scene.fights - bool(scene.fight) for number, scene in scenes.items()}
        since = await context.store.journal.last_import(stored.id, stored.epoch)
        ends = [row async for row in context.store.journal.fight_ends(stored.id, since, over)]
        older = [row for row in ends if self.before is None or (row.fight < self.before and row.scene == stored.scene)]
        older = [row for row in older if self.older_than is None or row.revision < self.older_than]
        recap = _recap(whole, scenes, sum(over.values()), ends) if self == ShowCampaign() else ()
        reply = private(*recap, *_page(older[:_PAGE], scenes))
        if older[_PAGE:]:
            reply.private.add([Button("Older fights", replace(self, older_than=older[_PAGE - 1].revision))])
        if not reply.private:
            raise RuleError("No fight that early is listed. /log campaign:True shows the newest.")
        return reply


def _title(row: JournalRow, scenes: Mapping[int, Scene]) -> str:
    return _in(row.entry.ended.title if row.entry.ended else f"Fight {row.fight}", scenes[row.scene])


def _date(row: JournalRow) -> str:
    return f"{datetime.fromtimestamp(row.entry.at, UTC):%Y-%m-%d}" if row.entry.at else "an unknown date"


def _facts(row: JournalRow) -> str:
    ended = row.entry.ended
    return f"{_date(row)}, {counted(ended.rounds, 'round')}, {ended.outcome}" if ended else _date(row)


def _page(ends: Sequence[JournalRow], scenes: Mapping[int, Scene]) -> Pieces:
    if ends:
        yield Line("Past fights", "headline")
        yield from (Line(f"{_title(row, scenes)} ({_facts(row)})") for row in ends)
        options = tuple(MenuOption(_title(row, scenes), f"{row.fight} {row.scene}", _facts(row)) for row in ends)
        yield Menu("fight", "Get a fight's log", options, FetchLog())


def _recap(game: Game, scenes: Mapping[int, Scene], over: int, ends: Sequence[JournalRow]) -> Iterator[Line]:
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
            most = max(fight.rounds for fight in known)
            longest = next(row for row in ends if row.entry.ended and row.entry.ended.rounds == most)
            yield Line(f"The longest, at {counted(most, 'round')}, was {_title(longest, scenes)}.")
    if missing := over - len(ends):
        yield Line(f"Not listed: {counted(missing, 'fight')} from before the game was imported.")
    for scene in scenes.values():
        if scene.fight:
            yield Line(f"{_in(scene.fight.title, scene)} is on, in round {scene.fight.round}.")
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
