"""Forecasting a fight, and changing an encounter to the size that a forecast offers."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from random import Random
from zlib import crc32

from bot.features.prepared import find_encounter, number_of, sheets_of, start_button
from bot.features.time_limit import time_limit
from bot.render.forecast import forecast_reply
from bot.render.prepared import encounter_lines
from bot.render.reply import Button, Line, Message, Reply
from bot.service.context import RequestContext, ServiceRequest
from bot.service.preparing import Preparation, prepare
from bot.store.encounters import encounters_of
from rules.actions.encounters import BringIn, Encounter
from rules.actions.fight import EndFight
from rules.core.action import Ref, Right
from rules.core.game import Caller, Game
from rules.core.names import counted, fold
from rules.core.play import Bestiary
from rules.dice.deadline import OutOfTime
from rules.engine import apply
from rules.errors import RuleError

# Its own, so that no chart waits for a forecast. Only one, since each competes with the event loop for the interpreter.
_THREAD = ThreadPoolExecutor(1, "forecast")


def _stamp(encounter: Encounter) -> int:
    """How a button names an encounter and its kinds of foe, whatever their counts."""
    return crc32(repr([fold(encounter.name), *(fold(band.name) for band in encounter.foes)]).encode())


def _staged(game: Game, caller: Caller, encounter: Encounter, sheets: Bestiary) -> Game:
    """The game as it would be with no fight on, and this encounter's foes in place of any in play."""
    if game.fight:
        game = apply(game, EndFight(agreed=("drop",)), caller).game
    game = replace(game, combatants={key: one for key, one in game.combatants.items() if not one.foe})
    return apply(game, BringIn(encounter=encounter), caller, Random(0), bestiary=sheets).game


def _forecast(context: RequestContext, encounter: Encounter | None, sheets: Bestiary) -> Message:
    from rules.analysis.forecast.forecaster import Forecaster, with_average_hit_points  # numpy loads on first use

    game = context.game
    seed = crc32(context.stored.document.encode())  # so as to take nothing from the table's own dice
    with time_limit("This fight is too big or too long to forecast in time. Try it with fewer foes."):
        if encounter:
            game = with_average_hit_points(_staged(game, context.caller, encounter, sheets))
        forecaster = Forecaster(game, seed)
        found = forecaster.forecast()
        try:
            sizes = {} if game.fight else forecaster.sizes()
        except OutOfTime:
            sizes = None
    message = Message.of(forecast_reply(found, game, sizes))
    if encounter and sizes:
        for word, size in sizes.items():
            counts = tuple(size.counts.values())
            if counts != tuple(band.count for band in encounter.foes):
                resize = ResizeEncounter(of=_stamp(encounter), to=counts)
                message.add([Button(f"Make it {word}", resize)])
    return message


@dataclass(frozen=True, kw_only=True)
class ShowForecast(ServiceRequest):
    """Play the fight out many times, and tell the GM how it tends to go."""

    tag = "forecast"
    command = "/forecast"
    right = Right.GM
    slow = True
    heavy = True

    encounter: Ref | None = None

    async def serve(self, context: RequestContext) -> Reply:
        encounter = None if self.encounter is None else await find_encounter(context, self.encounter)
        sheets = await sheets_of(context, encounter) if encounter else {}
        return Reply(
            private=await asyncio.get_running_loop().run_in_executor(_THREAD, _forecast, context, encounter, sheets)
        )


@dataclass(frozen=True, kw_only=True)
class ResizeEncounter(ServiceRequest):
    """Set how many there are of each of an encounter's foes. The fields are short, to fit in a button."""

    tag = "encounter.size"
    command = "/encounter add"
    right = Right.GM
    writes = True

    of: int
    to: tuple[int, ...]

    async def serve(self, context: RequestContext) -> Reply:
        known = (await encounters_of(context.store, context.stored.id)).values()
        if (old := next((one for one in known if _stamp(one) == self.of), None)) is None:
            raise RuleError("That encounter has other foes now, or has been removed. /forecast it again.")
        new = replace(old, foes=tuple(replace(band, count=n) for band, n in zip(old.foes, self.to, strict=True)))
        new.check()
        told = Message.of(encounter_lines(context.view, new, await sheets_of(context, new)))
        told.add([Line(f"It had {counted(old.total, 'foe')}.", "hint")])
        told.add([start_button(context.game, new)])
        told.add([Button("Forecast", ShowForecast(encounter=number_of(new)))])
        return await prepare(context, Preparation(encounters={fold(old.name): new}), told)
