"""What a change of rules does, old beside new: exact odds, a chart and a forecast."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import fmean
from typing import TYPE_CHECKING

from bot.cogs.encounters.requests import sheets_of
from bot.cogs.odds.attack import percent
from bot.cogs.odds.forecast import forecaster_for, in_forecast_thread, rough_percent
from bot.cogs.odds.time_limit import time_limit
from bot.replies.chart import BLUE, ORANGE, Bar, Panel, chart, round_steps
from bot.replies.presenter import presenter
from bot.replies.reply import File, Line, Piece, Pieces, Reply
from bot.service.context import RequestContext, ServiceRequest
from bot.service.playing import play
from rules.actions.game import ChangeSetting
from rules.analysis.comparing import Compared, compare
from rules.analysis.forecast.results import Forecast, verdict
from rules.core.game import Game
from rules.core.library import Encounter, Foe
from rules.core.view import View, team
from rules.errors import RuleError
from rules.powers.system import Odds
from rules.systems import system_of

if TYPE_CHECKING:
    from rules.dice.chances import Distribution

_MOST_BARS = 24
_CHARTED = 0.995  # the share of results drawn, so that a long tail does not squeeze the chart


@dataclass(frozen=True, kw_only=True)
class ChangeAndCompare(ServiceRequest):
    """Change a setting, and tell the GM what that does to the odds, if anything."""

    command = ChangeSetting.command
    writes = True

    change: ChangeSetting

    async def serve(self, context: RequestContext) -> Reply:
        old = context.game
        reply = await play(context, self.change)
        new = replace(old, settings=context.game.settings)

        async def report() -> list[Piece]:
            pieces = await comparison(context, old, new, only_if_changed=True)
            return [Line("What that changes", "headline"), *pieces] if pieces else []

        if any(setting.text(old) != setting.text(new) for setting in system_of(old).settings):
            reply.afterwards = report
        return reply


async def comparison(
    context: RequestContext, old: Game, new: Game, encounter: Encounter | None = None, only_if_changed: bool = False
) -> list[Piece]:
    """The forecast is of the encounter, or else of the foes in play. What cannot be worked out is only said."""
    sheets = await sheets_of(context, encounter) if encounter else {}

    def work() -> list[Piece]:
        attacks: list[Compared] = []
        forecasts, last = None, Line("With foes in play, or an encounter chosen, this has a forecast too.", "hint")
        try:
            with time_limit("It is too much to work out in time."):
                attacks = compare(old, new)
                if encounter or any(one.standing for one in old.on("foes")):
                    forecasts = _forecasts(context, old, new, encounter, sheets)
        except RuleError as refusal:
            last = Line(f"No {'forecast' if attacks else 'odds'}: {refusal}", "hint")
        if (
            only_if_changed
            and not any(one.differs for one in attacks)
            and (not forecasts or forecasts[0] == forecasts[1])
        ):
            return []
        odds = _odds(attacks, View(new, gm=True)) if attacks else ()
        return [*odds, *(_fights(*forecasts, old, encounter) if forecasts else [last])]

    return await in_forecast_thread(work)


def _change(old: str, new: str) -> str:
    return f"{old}, no change" if old == new else f"{old} → {new}"


def _odds(attacks: list[Compared], view: View) -> Pieces:
    look, whole = presenter(view), system_of(view.game).points(Fraction(1))
    (basic, *others), noun = attacks, look.nouns(attacks[0].old.unit)[1]

    def both(one: Compared, figure: Callable[[Odds], str]) -> str:
        return _change(figure(one.old), figure(one.new))

    def average(one: Compared) -> str:
        old, new = one.old.points.mean, one.new.points.mean
        text = both(one, lambda odds: f"{odds.points.mean / whole:,.2f}")
        return f"{text} ({new / old - 1:+.0%})" if old and abs(new / old - 1) >= 0.005 else text

    weapon = ", ".join(filter(None, look.attack(basic.attackers[0][1])))
    yield Line(f"A basic attack{f' ({weapon})' if weapon else ''}, on average", "headline", section="working")
    yield Line(f"{noun.capitalize()}: {average(basic)}")
    yield Line(f"Miss: {both(basic, lambda odds: percent(odds.miss))}")
    yield Line(f"Crit: {both(basic, lambda odds: percent(odds.crit))}")
    if basic.old.critical_miss or basic.new.critical_miss:
        yield Line(f"Critical Miss: {both(basic, lambda odds: percent(odds.critical_miss))}")
    yield Line(f"At most: {both(basic, lambda odds: f'{odds.points.highest / whole:,g}')}", "dice")
    for one in others:
        who = "A combo of two" if one.attackers[1:] else one.attackers[0][0].name
        yield Line(f"{who}: {average(one)}", "dice")
    alt = f"Bar chart of a basic attack's {noun} under the old rules and the new. Average: {average(basic)}"
    yield File("rules.png", chart([_panel(basic.old.points, basic.new.points, noun, whole)]), alt)


def _panel(old: Distribution, new: Distribution, noun: str, whole: int) -> Panel:
    """Nothing at all has a bar of its own. The last bar holds the rare results beyond it too."""
    top = max(
        1, *(next(n for n, _ in points.items() if points.at_least(n + 1) <= 1 - _CHARTED) for points in (old, new))
    )
    width = next(step for step in round_steps() if top <= _MOST_BARS * step)
    ends = range(0, top + width, width)

    def share(points: Distribution, end: int) -> float:
        return points.at_least(end - width + 1) - (points.at_least(end + 1) if end < ends[-1] else 0)

    more = "+" if max(old.highest, new.highest) > ends[-1] else ""
    labels = [f"{end / whole:g}{more if end == ends[-1] else ''}" for end in ends]
    bars = [Bar(share(old, end), label=label, beside=share(new, end)) for end, label in zip(ends, labels, strict=True)]
    caption = noun.title() + (
        f": 0, up to {width / whole:g}, up to {2 * width / whole:g} and so on" if width > 1 else ""
    )
    return Panel("A basic attack", bars, ((BLUE, "old rules"), (ORANGE, "new rules")), caption, percent=True)


def _forecasts(
    context: RequestContext, old: Game, new: Game, encounter: Encounter | None, sheets: Mapping[str, Foe]
) -> tuple[Forecast, Forecast]:
    """Both take the same seed, so that only the rules differ."""
    before = forecaster_for(context, old, encounter, sheets)[0].forecast()
    return before, before if new == old else forecaster_for(context, new, encounter, sheets)[0].forecast()


def _fights(before: Forecast, after: Forecast, old: Game, encounter: Encounter | None) -> list[Line]:
    def both(figure: Callable[[Forecast], str]) -> str:
        return _change(figure(before), figure(after))

    def rounds(found: Forecast) -> str:
        return f"{fmean(fmean(list(fights.rounds), list(fights.rounds.values())) for fights in found.tactics):.1f}"

    def someone_down(found: Forecast) -> str:
        return rough_percent(fmean(fights.costly / fights.count for fights in found.tactics))

    ours = "The party" if encounter else team(old, "party") or "The party"
    against = encounter.name if encounter else "the foes in play"
    return [
        Line(f"Against {against}", "headline", section="working"),
        Line(f"{ours} wins: {both(lambda found: f'{rough_percent(found.chance)} ({verdict(found.chance)})')}"),
        Line(f"Someone goes down: {both(someone_down)}"),
        Line(f"Rounds: {both(rounds)}"),
        Line(f"From {2 * before.spread.count:,} fights under each.", "hint"),
    ]
