"""/scene list: where am I waited for?"""

from dataclasses import dataclass
from typing import NamedTuple

from bot.cogs.log import FetchSceneLog
from bot.cogs.scenes.requests import CarryOn, can_take_a_scene
from bot.replies.reply import MOST_OPTIONS, Button, Line, Menu, MenuOption, Pieces, Reply, private
from bot.service.context import RequestContext, ServiceRequest
from bot.service.visibility import access_to, may_know, visible
from bot.store.timers import timers_of
from rules.actions.timeout import awaited_players
from rules.core.game import HOME, Game
from rules.core.names import counted, listed
from rules.core.scenes import fighters, in_scene

_MOST_QUIET = 10  # scenes with no fight
_MOST_TO_CARRY_ON = 10


class _Row(NamedTuple):
    number: int
    game: Game
    since: int | None  # when the fight began to wait
    mine: bool  # it waits for the caller
    lost: bool  # it has no channel


@dataclass(frozen=True, kw_only=True)
class ListScenes(ServiceRequest):
    """The scenes that the caller can open: their own turns first, and then whichever has waited longest."""

    tag = "scene.list"
    command = "/scene list"

    async def serve(self, context: RequestContext) -> Reply:
        whole, caller = context.stored.game, context.caller
        fighting = dict(fighters(whole))
        scenes = [number for number in reversed([HOME, *whole.scenes]) if not _is_closed(whole, number)]
        known = await visible(context, scenes)
        quiet = [number for number in known if number not in fighting and number != HOME]
        if caller.gm:  # foes that wait in a deleted thread have to be found
            quiet.sort(key=lambda number: not whole.scenes[number].foes)
        access = await access_to(context, [one for one in known if one not in quiet[_MOST_QUIET:]], exact=True)
        timers, rows = await timers_of(context.store, context.stored.id), []
        for number in (number for number in access if may_know(context, access[number])):
            game, timer = in_scene(whole, number), timers.get(number)
            waiting = awaited_players(game)
            mine = any(map(caller.plays, waiting)) if waiting else caller.gm and number in fighting
            rows.append(_Row(number, game, timer.since if timer else None, mine, access[number] == "gone"))
        rows.sort(key=lambda row: (not row.mine, not row.game.fight, row.since or 0))

        turns = sum(row.mine for row in rows)
        news = f"You are waited for in {counted(turns, 'scene')}" if turns else "Nobody is waiting for you"
        reply = private(Line(news, "headline"), *(line for row in rows for line in _lines(context, row)))
        if more := len(quiet[_MOST_QUIET:]):
            reply.private.add([Line(f"And {counted(more, 'older scene')} with no fight.", "hint")])
        if not known[1:]:
            reply.private.add(
                [Line("A scene is a thread with a fight of its own. /scene start in a thread makes it one.", "hint")]
            )
        reply.private.add(_carrying_on(context, [row.number for row in rows if row.lost]))
        closed = await visible(context, [number for number in reversed([*whole.scenes]) if _is_closed(whole, number)])
        if options := tuple(MenuOption(_name(whole, number), str(number)) for number in closed[:MOST_OPTIONS]):
            reply.private.add([Menu("scene", "Get a closed scene's log", options, FetchSceneLog())])
        return reply


def _is_closed(whole: Game, number: int) -> bool:
    return number != HOME and whole.scenes[number].closed


def _name(whole: Game, number: int) -> str:
    return "The game's own channel" if number == HOME else whole.scenes[number].name or "A scene"


def _lines(context: RequestContext, row: _Row) -> Pieces:
    stored, server, fight = context.stored.at(row.number), context.invocation.server, row.game.fight
    link = (server, stored.channel) if server and not row.lost else None
    yield Line(_name(stored.game, row.number) + " (its channel is gone)" * row.lost, link=link)
    if not fight:
        yield Line("No fight is on.", "hint")
        return
    whom = listed((one.name for one in awaited_players(row.game)), most=4) or "the GM"
    waits = f"{'Your move' if row.mine else f'Waiting for {whom}'} in round {fight.round}"
    yield Line(f"{waits}{', since' if row.since else '.'}", "text" if row.mine else "hint", when=row.since)
    if own := listed(one.name for one in row.game.party if context.caller.plays(one)):
        yield Line(f"You fight here, as {own}.", "hint")


def _carrying_on(context: RequestContext, lost: list[int]) -> Pieces:
    if lost and not can_take_a_scene(context):
        yield Line("To carry on a scene whose channel is gone, run /scene list in a new thread.", "hint")
    elif lost:
        yield Line("A scene that carries on here can be read, with its log, by all who can open this place.", "hint")
        for number in lost[:_MOST_TO_CARRY_ON]:
            yield Button(f"Carry on here: {_name(context.stored.game, number)}", CarryOn(scene=number))
