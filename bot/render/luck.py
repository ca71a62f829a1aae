"""How the dice have fallen, in plain words and as a chart."""

from collections.abc import Iterator, Sequence

from bot.render.chart import BAND, BLUE, INK, Bar, Panel, chart
from bot.render.reply import File, Line, Pieces
from rules.analysis.luck import FEWEST_DICE, Luck, Size, usual_count

_ORDINARY = "ordinary luck"
_NOTABLE, _SUSPECT = 0.05, 0.001
_MOST_LISTED, _MOST_CHARTED = 7, 3


def _how_often(chance: float) -> str:
    if chance < 1e-6:
        return "less than once in a million"
    return f"about 1 time in {float(f'{1 / chance:.2g}'):,.0f}"


def _verdict(luck: Luck) -> tuple[str, str]:
    """Return a short verdict on the dice, and the reason for it."""
    dice = f"{luck.dice:,} {'die' if luck.dice == 1 else 'dice'}"
    if luck.dice < FEWEST_DICE:
        return "too few to tell", f"Only {dice} so far. Under {FEWEST_DICE}, fair dice can look like anything."
    high, uneven = luck.lean > 0, luck.most_uneven()
    stray = f"Fair dice stray this far {_how_often(luck.rarity)}."
    if luck.rarity < _SUSPECT:
        return f"very unusually {'high' if high else 'low'}", f"{dice}. {stray} See whether it lasts."
    if uneven and uneven[1] < _SUSPECT:
        spread = f"Fair dice spread as unevenly as the d{uneven[0].sides} {_how_often(uneven[1])}."
        return "very unusually uneven", f"{dice}. {spread} See whether it lasts."
    if luck.rarity < _NOTABLE:
        return f"running {'hot' if high else 'cold'}", f"{dice}. {stray} That is luck, and no sign of unfair dice."
    return _ORDINARY, f"{dice}, higher than {luck.luckier_than:.0%} of fair runs of that length."


def _summary(size: Size) -> str:
    rolls = f"{size.rolls:,} roll{'s' if size.rolls > 1 else ''}"
    return f"d{size.sides}: {rolls}, average {size.mean:,.1f} (fair {size.fair_mean:,.1f})"


def _panel(size: Size, first: bool) -> Panel:
    bins = size.bins()
    usual = {chance: usual_count(size.rolls, chance) for chance in {one.chance for one in bins}}
    bars = [Bar(one.seen, BLUE, f"{one.last:,}", one.chance * size.rolls, usual[one.chance]) for one in bins]
    key = [(BLUE, "times rolled"), (INK, "fair average"), (BAND, "usual for fair dice")] if first else []
    caption = "Each bar counts the faces up to its number" if len(bins) < size.sides else ""
    return Panel(_summary(size), bars, key, caption, height=370 + (52 if first else 0) + (42 if caption else 0))


def _alt(sizes: Sequence[Size]) -> Iterator[str]:
    yield "Bar charts of how often each face came up, against fair dice."
    for size in sizes:
        bins = size.bins()
        what = "each face" if len(bins) == size.sides else "each tenth of the faces"
        yield f"{_summary(size)}. Rolls of {what}, from the lowest: {', '.join(str(one.seen) for one in bins)}."


def luck_reply(whose: str, luck: Luck, records: Sequence[str], notes: Sequence[str]) -> Pieces:
    verdict, reason = _verdict(luck)
    yield Line(f"{whose} dice: {verdict}", "headline")
    yield Line(reason)
    sizes = luck.sizes
    yield from (Line(_summary(size)) for size in sizes[:_MOST_LISTED])
    if rest := sizes[_MOST_LISTED:]:
        yield Line(f"Other sizes: {sum(size.rolls for size in rest):,} more")
    yield from map(Line, records)
    if verdict is _ORDINARY:
        notes = [f"A bias under {luck.unseen_bias:.2g} on a d20 would not show in this many dice.", *notes]
    if notes:
        yield Line(" ".join(notes), "hint")
    charted = sizes[:_MOST_CHARTED]
    yield File("luck.png", chart([_panel(size, size is sizes[0]) for size in charted]), " ".join(_alt(charted)))
