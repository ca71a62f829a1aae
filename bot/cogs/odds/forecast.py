"""Forecasting a fight for the GM, and changing an encounter to the size that a forecast offers."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from random import Random
from statistics import fmean
from typing import TYPE_CHECKING, TypeVar
from zlib import crc32

from bot.cogs.encounters.replies import band_name, encounter_lines
from bot.cogs.encounters.requests import encounters_of, find_encounter, sheets_of, start_button
from bot.cogs.odds.time_limit import time_limit
from bot.replies.chart import BLUE, ORANGE, Bar, Panel, chart
from bot.replies.reply import Button, File, Line, Message, Pieces, Reply
from bot.service.button_ids import number_of
from bot.service.context import RequestContext, ServiceRequest
from bot.service.library import prepare
from rules.actions.encounters import BringIn
from rules.actions.fight import EndFight
from rules.analysis.forecast.results import AREA_TARGETS, MAX_ROUNDS, Forecast, Size, Verdict, verdict
from rules.analysis.forecast.unknowns import idle_effects, unplayed
from rules.core.action import Ref, Right
from rules.core.game import SIDES, Caller, Combatant, Game
from rules.core.library import Band, Encounter, Foe, Library
from rules.core.names import counted, fold, listed
from rules.core.view import team
from rules.dice.deadline import OutOfTime
from rules.engine import apply
from rules.errors import RuleError
from rules.systems import system_of

if TYPE_CHECKING:
    from rules.analysis.forecast.forecaster import Forecaster

T = TypeVar("T")
_TACTICS = ("spread their attacks", "focus on the weakest")
_RIVALS_TACTICS = ("spreads attacks", "focuses on the weakest")
_KEY = ((BLUE, "foes spread"), (ORANGE, "foes focus"))
_MOST_LISTED = 8  # characters
_MOST_NAMED = 5  # of what one fighter has that is not counted
_MOST_BARS = 15
_TOO_BIG = "This fight is too big or too long to forecast in time. Try it with fewer foes."
_LABEL_ROOM = 46  # letters, across a chart


# Its own, so that no chart waits for a forecast. Only one, since each competes with the event loop for the interpreter.
_THREAD = ThreadPoolExecutor(1, "forecast")


def _stamp(encounter: Encounter) -> int:
    """How a button names an encounter and its kinds of foe, whatever their counts."""
    return crc32(repr([fold(encounter.name), *(fold(band.name) for band in encounter.foes)]).encode())


def _staged(game: Game, caller: Caller, encounter: Encounter, sheets: Mapping[str, Foe]) -> Game:
    """The game as it would be with no fight on, and this encounter's foes in place of any in play but allies."""
    if game.fight:
        game = apply(game, EndFight(agreed=("drop",)), caller).game
    game = replace(game, combatants={key: one for key, one in game.combatants.items() if one.side == "party"})
    return apply(game, BringIn(encounter=encounter), caller, Random(0), library=Library.of(sheets.values())).game


async def in_forecast_thread(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_THREAD, work)


def forecaster_for(
    context: RequestContext, game: Game, encounter: Encounter | None, sheets: Mapping[str, Foe]
) -> "tuple[Forecaster, Game]":
    """The forecaster of this encounter, or else of the foes in play, and the game that it plays."""
    from rules.analysis.forecast.forecaster import Forecaster, with_average_hit_points  # numpy loads on first use

    if encounter:
        game = with_average_hit_points(_staged(game, context.caller, encounter, sheets))
    seed = crc32(context.stored.document.encode())  # so as to take nothing from the table's own dice
    return Forecaster(game, seed), game


def _forecast(context: RequestContext, encounter: Encounter | None, sheets: Mapping[str, Foe]) -> Message:
    with time_limit(_TOO_BIG):
        forecaster, game = forecaster_for(context, context.game, encounter, sheets)
        found = forecaster.forecast()
        try:
            sizes = {} if game.fight else forecaster.sizes()
        except OutOfTime:
            sizes = None
    message = Message.of(forecast_reply(found, game, sizes, encounter.name if encounter else ""))
    if encounter and not context.game.fight:
        message.add([start_button(context.game, encounter)])
    if encounter and sizes:
        for word, size in sizes.items():
            counts = tuple(size.counts.values())
            if counts != tuple(band.count for band in encounter.foes):
                resize = ResizeEncounter(of=_stamp(encounter), to=counts)
                message.add([Button(f"Make it {word}", resize)])
    details = ShowForecast(encounter=number_of(encounter.name) if encounter else None, details=True)
    message.add([Button("Details", details)])
    return message


def _details(context: RequestContext, encounter: Encounter | None, sheets: Mapping[str, Foe]) -> Message:
    with time_limit(_TOO_BIG):
        forecaster, game = forecaster_for(context, context.game, encounter, sheets)
        found = forecaster.forecast()
    return Message.of(details_reply(found, game))


@dataclass(frozen=True, kw_only=True)
class ShowForecast(ServiceRequest):
    """Play the fight out many times, and tell the GM how it tends to go."""

    tag = "forecast"
    command = "/forecast"
    right = Right.GM
    slow = True
    heavy = True

    encounter: Ref | None = None
    details: bool = False  # its numbers and its method, in place of the sizes and the chart

    async def serve(self, context: RequestContext) -> Reply:
        encounter = None if self.encounter is None else await find_encounter(context, self.encounter)
        sheets = await sheets_of(context, encounter) if encounter else {}
        work = _details if self.details else _forecast
        return Reply(private=await in_forecast_thread(lambda: work(context, encounter, sheets)))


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
        known = (await encounters_of(context)).values()
        if (old := next((one for one in known if _stamp(one) == self.of), None)) is None:
            raise RuleError("That encounter has other foes now, or has been removed. /forecast it again.")
        new = replace(old, foes=tuple(replace(band, count=n) for band, n in zip(old.foes, self.to, strict=True)))
        new.check()
        told = Message.of(encounter_lines(context.view, new, await sheets_of(context, new)))
        told.add([Line(f"It had {counted(old.total, 'foe')}.", "hint")])
        told.add([start_button(context.game, new)])
        told.add([Button("Forecast", ShowForecast(encounter=number_of(new.name)))])
        return await prepare(context, Library.of([new]), told)


def rough_percent(share: float) -> str:
    """In whole percents, since a sample is no more precise than that, and proves nothing certain."""
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"


def _between(shares: Sequence[float]) -> str:
    low, high = rough_percent(min(shares)), rough_percent(max(shares))
    return high if low == high else f"{low} to {high}"


def _down(found: Forecast, one: Combatant) -> list[float]:
    return [fights.downs[one.id] / fights.count for fights in found.tactics]


def _numbers(side: Sequence[Combatant]) -> str:
    """`2 characters and 1 ally`."""
    allies, foes = sum(one.ally for one in side), sum(one.foe for one in side)
    kinds = (len(side) - foes, "character", "characters"), (allies, "ally", "allies"), (foes - allies, "foe", "foes")
    return listed(counted(*kind) for kind in kinds if kind[0])


def _sides(game: Game) -> list[list[Combatant]]:
    return [[one for one in game.on(side) if one.standing] for side in SIDES]


def _someone_down(found: Forecast) -> list[float]:
    return [fights.costly / fights.count for fights in found.tactics]


def _at_risk(found: Forecast, party: Sequence[Combatant]) -> list[Combatant]:
    return sorted(party, key=lambda one: -sum(_down(found, one)))[:_MOST_LISTED]


def _verdict(found: Forecast, game: Game) -> Line:
    wins = _between([fights.chance for fights in found.tactics])
    cost = ", at a cost" if verdict(found.chance) == "easy" and fmean(_someone_down(found)) >= 0.5 else ""
    word = verdict(found.chance).title() + cost
    if found.depends:
        best, worst = map(verdict, sorted((fights.chance for fights in found.tactics), reverse=True))
        whose = "the other side's" if team(game, "foes") else "the foes'"
        word = f"{best.title()} to {worst}, depending on {whose} tactics"
    return Line(f"{word}: {team(game, 'party') or 'the party'} wins {wins} of fights", "headline")


def forecast_reply(found: Forecast, game: Game, sizes: Mapping[Verdict, Size] | None, name: str = "") -> Pieces:
    """The verdict, what may move it, the sizes and the chart. `sizes` is None where there was no time for them."""
    party, foes = _sides(game)
    yield _verdict(found, game)
    yield from _unplayed(game, [*foes, *party])
    start = f", from here in round {game.round}" if game.fight else ""
    yield Line(f"{name and f'{name}: '}{_numbers(party)} against {_numbers(foes)}{start}")
    if fallen := [one.name for one in game.on("party") if one.health.down and not (one.away or one.health.dead)]:
        yield Line(f"Down from the start, and out unless healed: {listed(fallen)}")
    if any(undecided := [fights.undecided / fights.count for fights in found.tactics]):
        yield Line(f"Undecided after {MAX_ROUNDS} rounds, and so not won: {_between(undecided)}")
    if sizes is None:
        yield Line("This fight is too big or too long to try with other numbers of foes.", "hint")
    elif sizes:
        yield from _sizes(sizes, len(foes))
    alt = "Bar charts of how many rounds the fight lasts, and of each character's chance of going down"
    yield File("forecast.png", chart([_rounds_panel(found), _down_panel(found, _at_risk(found, party))]), alt)


def details_reply(found: Forecast, game: Game) -> Pieces:
    """The chart's numbers in words, and how the fights were played."""
    (party, foes), theirs = _sides(game), team(game, "foes")
    yield _verdict(found, game)
    tactics = [f"{theirs} {one}" for one in _RIVALS_TACTICS] if theirs else [f"the foes {one}" for one in _TACTICS]
    for tactic, fights in zip(tactics, found.tactics, strict=True):
        shortest, longest = fights.usual_rounds
        rounds = f"{shortest} to {longest} rounds" if shortest < longest else counted(shortest, "round")
        yield Line(f"If {tactic}: {rough_percent(fights.chance)} won, usually in {rounds}")
    yield Line("Chance of going down", "heading")
    for one in _at_risk(found, party):
        yield Line(f"{one.name}: {_between(_down(found, one))}")
    if len(party) > 1:
        among = f" of the {len(party)}" if party[_MOST_LISTED:] else ""
        yield Line(f"At least one{among}: {_between(_someone_down(found))}")
    yield Line("Method", "heading")
    yield from _assumptions(found, game, party, foes)


def _unplayed(game: Game, fighters: Sequence[Combatant]) -> Pieces:
    """What may move the verdict, since nothing plays it."""
    each = [(one.group or one.name, unplayed(game, one)) for one in fighters]
    for heading, place in (("Not counted", 0), ("Counted without what their notes add", 1)):
        named = (f"{who} ({listed(what[place], most=_MOST_NAMED)})" for who, what in each if what[place])
        if some := list(dict.fromkeys(named)):
            yield Line(f"{heading}: {listed(some, most=_MOST_LISTED)}", "hint" if place else "warning")


def _sizes(sizes: Mapping[Verdict, Size], present: int) -> Pieces:
    kinds = {name for size in sizes.values() for name in size.counts}
    yield Line(f"How many: {min(kinds)}" if len(kinds) == 1 else "How many foes", "heading")
    for word, size in sizes.items():
        bands = listed((band_name(Band(name, count)) for name, count in size.counts.items()), most=4)
        now = ", as now" if size.total == present else ""
        won = f"{rough_percent(size.chance)} won"
        if size.found.depends:
            won = f"{_between([fights.chance for fights in size.found.tactics])} won, by their tactics"
        yield Line(f"{word.title()}: {size.total if len(kinds) == 1 else bands}{now} ({won})")
    if "easy" not in sizes:
        yield Line("No number of these foes is easy. Weaken them, or take a kind out.")
    elif "even" not in sizes and "deadly" in sizes:
        yield Line("No number is even: one foe more or less swings it too far.")
    if "deadly" not in sizes:
        yield Line("No number that was tried is deadly. Stronger foes would be.")


def _assumptions(found: Forecast, game: Game, party: Sequence[Combatant], foes: Sequence[Combatant]) -> Pieces:
    aim = "The party attacks the weakest foe with its best powers"
    if ours := team(game, "party", whole=True):
        aim = f"{ours} attacks the weakest enemy with its best powers"
    yield Line(
        f"From {found.spread.count:,} fights each way. {aim}, "
        f"heals the badly hurt, and uses dailies and extra actions when pressed. An area catches {AREA_TARGETS}.",
        "hint",
    )
    yield Line(f"Left out: {listed((*system_of(game).tactics, 'terrain', 'fleeing'))}.", "hint")
    if idle := idle_effects(game, [*foes, *party]):
        yield Line(f"Effects that change no roll here: {listed(idle, most=_MOST_LISTED)}.", "hint")
    if hidden := [foe.name for foe in (*party, *foes) if foe.hidden]:
        yield Line(f"Hidden, but in these fights from the start: {listed(hidden)}.", "hint")


def _rounds_panel(found: Forecast) -> Panel:
    """Long fights share bars, and a tail of rare lengths is put in the last."""
    common = [n for fights in found.tactics for n, times in fights.rounds.items() if 200 * times >= fights.count]
    first, last = min(common, default=1), max(common, default=MAX_ROUNDS)
    step = -(-(last - first + 1) // _MOST_BARS)
    starts = range(first, last + 1, step)
    shares = [[0.0] * len(starts) for _ in found.tactics]
    for row, fights in zip(shares, found.tactics, strict=True):
        for length, times in fights.rounds.items():
            row[(min(max(length, first), last) - first) // step] += times / fights.count
    bars = [Bar(one, label=str(start), beside=other) for start, one, other in zip(starts, *shares, strict=True)]
    caption = "rounds" if step == 1 else f"rounds, {step} to a bar"
    return Panel("How long it lasts", bars, _KEY, caption, percent=True, height=520)


def _down_panel(found: Forecast, party: Sequence[Combatant]) -> Panel:
    room = _LABEL_ROOM // len(party)
    labels = [one.name if len(one.name) <= room else one.name.split()[0] for one in party]
    labels = [label if len(label) <= room else f"{label[: room - 1]}." for label in labels]
    named = all(label.isascii() for label in labels) and len(set(labels)) == len(labels)
    bars = []
    for place, (one, label) in enumerate(zip(party, labels, strict=True), 1):
        spread, focused = _down(found, one)
        bars.append(Bar(spread, label=label if named else str(place), beside=focused))
    return Panel(
        "Who goes down", bars, _KEY, "" if named else "in the order that Details lists", percent=True, height=480
    )
