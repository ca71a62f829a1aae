"""The odds of an attack, in words and as a chart, for the asker alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.cogs.odds.time_limit import time_limit
from bot.commands.forms import dry_play
from bot.replies.chart import BLUE, GREY, ORANGE, Bar, Panel, chart, round_steps
from bot.replies.phrases import damage_and_traits, followers
from bot.replies.presenter import Presenter, presenter
from bot.replies.reply import File, Line, Pieces, Reply, describe
from bot.service.context import RequestContext, ServiceRequest
from bot.service.queues import render_in_thread
from rules.analysis.odds import Prospect, weigh
from rules.core.action import Attack
from rules.core.game import Combatant
from rules.core.names import listed
from rules.core.power import SURGES, Power
from rules.core.view import View
from rules.core.wielding import with_typed_damage

_MOST_BARS = 60
_CHARTED = 0.999  # the share of results drawn, so that a long tail does not squeeze the chart


@dataclass(frozen=True, kw_only=True)
class ShowOdds(ServiceRequest):
    """Work out an attack's exact odds, without rolling it."""

    tag = "odds"
    command = "/odds"
    heavy = True

    attack: Attack
    partners: str | None = None
    at_least: int | None = None

    async def serve(self, context: RequestContext) -> Reply:
        def pieces() -> Pieces:
            with time_limit("That is too much to work out in time. Use fewer dice, attackers or targets."):
                prospect = weigh(context.game, context.caller, self.attack, self.partners or (), self.at_least)
            yield from odds_reply(prospect, context.view)
            if self.attack.damage is not None:
                play = dry_play(context)
                with_typed_damage(play, prospect.attackers[0][0], Power(), self.attack.damage)
                yield from (piece for hint, _ in play.told for piece in describe(hint, context.view))

        return Reply(private=await render_in_thread(pieces))


if TYPE_CHECKING:
    from rules.dice.chances import Distribution


def percent(chance: float) -> str:
    """Write a chance as a percentage, without rounding a near thing to 0% or 100%."""
    if 0 < chance < 0.0001:
        return "under 0.01%"
    if 0.9999 < chance < 1 - 1e-12:
        return "over 99.99%"
    return f"{round(100 * chance, 3 if chance < 0.1 else 2):g}%"


def _number(prospect: Prospect, points: float) -> str:
    return f"{points / prospect.whole:,.2f}".rstrip("0").removesuffix(".")


def _nouns(prospect: Prospect, look: Presenter) -> tuple[str, str]:
    return (look.nouns if prospect.power.attacks else look.health_nouns)(prospect.odds.unit)


def _amount(prospect: Prospect, look: Presenter, points: float) -> str:
    number, (one, several) = _number(prospect, points), _nouns(prospect, look)
    return f"{number} {one if number == '1' else several}"


def _tail(points: Distribution, least: int) -> str:
    """Write the chance of `least` or more. Only the bounds decide 0% and 100%, because tiny floats round away."""
    if not points.lowest < least <= points.highest:
        return "100%" if least <= points.lowest else "0%"
    return percent(min(max(points.at_least(least), 1e-9), 1 - 1e-9))


def _who(look: Presenter, attacker: Combatant, power: Power) -> str:
    if power.attacks:
        weapon = ", ".join(filter(None, (power.name, *look.attack(power), *followers(power)))) or "basic attack"
    else:
        weapon = power.name or ", ".join(damage_and_traits(power))
    return f"{attacker.name} ({weapon})" if attacker.name else weapon


def summary(prospect: Prospect, look: Presenter) -> str:
    power, hit = prospect.power, f"{percent(1 - prospect.odds.miss)} to hit"
    mean = _amount(prospect, look, prospect.odds.points.mean)
    if not power.attacks:
        return f"Shields for {mean} on average" if power.deed == "temp" else f"Heals {mean} on average"
    if _harmless(prospect):
        return f"{hit}, for no damage"
    return f"{hit}, {mean} expected" if look.rolls_to_hit else f"{mean} on average"


def _harmless(prospect: Prospect) -> bool:
    return all(one.deed == "no damage" for _, power in prospect.attackers for one in (power, *power.then))


def _other_target(prospect: Prospect, look: Presenter) -> Line:
    assert prospect.target
    points, parts = prospect.odds.points, [summary(prospect, look)]
    if prospect.at_least:
        parts.append(f"at least {_amount(prospect, look, prospect.at_least)}: {_tail(points, prospect.at_least)}")
    if prospect.to_down:
        parts.append(f"down: {_tail(points, prospect.to_down)}")
    return Line(f"On {prospect.target.name}: {'; '.join(parts)}")


def odds_reply(prospect: Prospect, view: View) -> Pieces:
    odds, points, target, power = prospect.odds, prospect.odds.points, prospect.target, prospect.power
    look, together = presenter(view), len(prospect.attackers) > 1
    combo = together and not prospect.mob
    times = 1 if combo else sum(len(one.sequence) for _, one in prospect.attackers)
    headline = summary(prospect, look)
    yield Line(headline, "headline")
    who = listed((_who(look, *attacker) for attacker in prospect.attackers), most=6)
    deed = "Help" if not power.attacks else "Combo" if combo else f"{times} attacks" if times > 1 else "Attack"
    yield Line(f"{deed}{f' on {target.name}' if target else ''}: {who}", "dice")
    if prospect.at_least:
        yield Line(f"At least {_amount(prospect, look, prospect.at_least)}: {_tail(points, prospect.at_least)}")
    if target and prospect.to_down:
        takes = _amount(prospect, look, prospect.to_down)
        yield Line(f"Downs {target.name} ({takes} needed): {_tail(points, prospect.to_down)}")
    median, lowest, highest = (_number(prospect, value) for value in (points.median, points.lowest, points.highest))
    if not _harmless(prospect):
        yield Line(f"Median {median}, range {lowest} to {highest}")
    if power.attacks:
        fumble = f" ({'any ' if times > 1 else ''}Critical Miss {percent(odds.critical_miss)})"
        miss = f"{'All miss' if times > 1 else 'Miss'} {percent(odds.miss)}{fumble if odds.critical_miss else ''}"
        yield Line(f"{miss}, {'any crit' if combo or times > 1 else 'crit'} {percent(odds.crit)}")
    elif target and target.id and power.deed != "temp" and view.counts(target):
        lost = target.health.lost
        needed = f"Heals {target.name} fully ({_amount(prospect, look, lost)} needed): {_tail(points, lost)}"
        yield Line(needed if lost else f"{target.name} is unhurt, and would gain nothing.")
    yield from (_other_target(other, look) for other in prospect.others)
    if prospect.mob and any(one.effect or one.ongoing for _, power in prospect.attackers for one in power.sequence):
        yield Line("This leaves out any effect that one of these attacks puts on the target.", "hint")
    if power.deed == "temp" and power.one_of(SURGES):
        yield Line("The surge heals as well.", "hint")
    if odds.cutoff:
        cut = f"An exploding die is followed for {odds.cutoff} explosions, so the true range has no top."
        yield Line(f"{cut} More in a row come less than once in a trillion.", "hint")
    hints = (*look.odds_hints(view.game, [power for _, power in prospect.attackers]), *_caveats(prospect, view))
    yield from (Line(hint, "hint") for hint in hints)
    if _harmless(prospect):
        return
    panel, shape = _panel(prospect, look, headline)
    alt = f"Bar chart of the chance of each result. {headline}, median {median}, range {lowest} to {highest}. {shape}"
    yield File("odds.png", chart([panel]), alt)


def _caveats(prospect: Prospect, view: View) -> list[str]:
    target, defended = prospect.target, prospect.ordinary and presenter(view).rolls_to_hit
    if not prospect.power.attacks and (target is None or view.knows(target)):
        return []
    level = prospect.attackers[0][0].sheet.level
    ordinary = f" This is against default defences at level {level}." if defended else ""
    if target and target.id and not view.knows(target):
        return [f"Foes' sheets are the GM's secret, so this ignores {target.name}'s.{ordinary}"]
    if target and target.id:
        return [f"{target.name} is already {target.health.condition}."] if target.health.down else []
    if view.foes and not view.gm:
        return [f"Foes' sheets are the GM's secret, so this ignores them.{ordinary}"]
    if view.foes:
        return [f"Name a target for the chance of downing them.{ordinary}"]
    return [ordinary.strip()] if ordinary else []


def _panel(prospect: Prospect, look: Presenter, title: str) -> tuple[Panel, str]:
    """Return the chart's panel, and a description of its shape for the alt text."""
    points, mark = prospect.odds.points, prospect.at_least or prospect.to_down
    items = points.items()
    top, below = points.highest, 0.0
    for value, chance in items if top > _MOST_BARS else ():
        if (below := below + chance) >= _CHARTED:
            top = max(value, 1)
            break
    width = next(step for step in round_steps() if top <= _MOST_BARS * step)
    # Zero damage gets its own bar. The others are shifted so that one starts at the mark and none needs two colours.
    shift = (1 - mark) % width if mark and mark <= top else 0
    chances = [0.0] * ((top + shift - 1) // width + 2)
    for value, chance in items:
        place = value and (value + shift - 1) // width + 1
        if place < len(chances):
            chances[place] += chance
    ends = [0, *(place * width - shift for place in range(1, len(chances)))]
    spacing = next(step for step in round_steps() if top <= 8 * step * prospect.whole) * prospect.whole
    spacing = 1 if top <= 10 else spacing
    marked = bool(mark and mark <= ends[-1])
    bars = [Bar(chances[0], GREY, "0")]
    for end, chance in zip(ends[1:], chances[1:], strict=True):
        tick = end // spacing * spacing
        label = _number(prospect, tick) if tick > max(0, end - width) else ""
        bars.append(Bar(chance, ORANGE if marked and mark and end >= mark else BLUE, label))

    key = [(GREY, f"nothing: {percent(chances[0])}")] if chances[0] else []
    if mark and marked:
        meaning = f"{_number(prospect, mark)} or more" if prospect.at_least else "downs the target"
        key.append((ORANGE, f"{meaning}: {_tail(points, mark)}"))
    caption = _nouns(prospect, look)[1]
    caption = caption if caption.isupper() else caption.title()
    caption += f", {_number(prospect, width)} to a bar" if width > 1 else ""
    if ends[-1] < points.highest:
        caption += f". Past {_number(prospect, ends[-1])}: {_tail(points, ends[-1] + 1)}"
    tallest = max(range(len(chances)), key=chances.__getitem__)
    first, last = (_number(prospect, value) for value in (max(1, ends[tallest] - width + 1), ends[tallest]))
    span = last if not tallest or first == last else f"{first} to {last}"
    shape = f"The tallest bar is {span}, at {percent(chances[tallest])}."
    shape += "".join(f" {meaning.capitalize()}." for _, meaning in key)
    return Panel(title, bars, key, caption, percent=True), shape
