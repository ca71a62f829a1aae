"""A forecast, for the GM."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from bot.render.chart import BLUE, ORANGE, Bar, Panel, chart
from bot.render.prepared import band_name
from bot.render.reply import File, Line, Pieces
from rules.actions.encounters import Band
from rules.analysis.forecast.results import AREA_TARGETS, MAX_ROUNDS, Forecast, Size, Verdict, verdict
from rules.core.game import Combatant, Game
from rules.core.names import counted, listed
from rules.systems import system_of

_TACTICS = ("spread their attacks", "focus on the weakest")
_KEY = ((BLUE, "foes spread"), (ORANGE, "foes focus"))
_MOST_LISTED = 8  # characters
_MOST_BARS = 15
_LABEL_ROOM = 46  # letters, across a chart


def _percent(share: float) -> str:
    """In whole percents, since a sample is no more precise than that, and proves nothing certain."""
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"


def _between(shares: Sequence[float]) -> str:
    low, high = _percent(min(shares)), _percent(max(shares))
    return high if low == high else f"{low} to {high}"


def _down(found: Forecast, one: Combatant) -> list[float]:
    return [fights.downs[one.id] / fights.count for fights in found.tactics]


def forecast_reply(found: Forecast, game: Game, sizes: Mapping[Verdict, Size] | None) -> Pieces:
    """`sizes` is None where there was no time to work them out."""
    party = [one for one in game.party if one.standing]
    foes = [foe for foe in game.foes if foe.standing]
    wins = _between([fights.chance for fights in found.tactics])
    someone_down = [fights.costly / fights.count for fights in found.tactics]
    cost = ", at a cost" if verdict(found.chance) == "easy" and fmean(someone_down) >= 0.5 else ""
    yield Line(f"{verdict(found.chance).title()}{cost}: the party wins {wins} of fights", "headline")
    start = f", from here in round {game.round}" if game.fight else ""
    yield Line(f"{counted(len(party), 'character')} against {counted(len(foes), 'foe')}{start}")
    if fallen := [one.name for one in game.party if one.health.down and not (one.away or one.health.dead)]:
        yield Line(f"Down from the start, and out unless healed: {listed(fallen)}")
    for tactic, fights in zip(_TACTICS, found.tactics, strict=True):
        shortest, longest = fights.usual_rounds
        rounds = f"{shortest} to {longest} rounds" if shortest < longest else counted(shortest, "round")
        yield Line(f"If the foes {tactic}: {_percent(fights.chance)} won, usually in {rounds}")
    if any(undecided := [fights.undecided / fights.count for fights in found.tactics]):
        yield Line(f"Undecided after {MAX_ROUNDS} rounds, and so not won: {_between(undecided)}")

    at_risk = sorted(party, key=lambda one: -sum(_down(found, one)))[:_MOST_LISTED]
    yield Line("Chance of going down", "headline", section="working")
    for one in at_risk:
        yield Line(f"{one.name}: {_between(_down(found, one))}")
    if len(party) > 1:
        yield Line(f"At least one{f' of the {len(party)}' if party[_MOST_LISTED:] else ''}: {_between(someone_down)}")

    if sizes is None:
        yield Line("This fight is too big or too long to try with other numbers of foes.", "hint")
    elif sizes:
        yield Line("How many foes", "headline", section="working")
        yield from _sizes(sizes, len(foes))
    yield from _assumptions(found, game, party, foes)
    alt = "Bar charts of how many rounds the fight lasts, and of each character's chance of going down"
    yield File("forecast.png", chart([_rounds_panel(found), _down_panel(found, at_risk)]), alt)


def _sizes(sizes: Mapping[Verdict, Size], present: int) -> Pieces:
    for word, size in sizes.items():
        bands = listed((band_name(Band(name, count)) for name, count in size.counts.items()), most=4)
        now = ", as now" if size.total == present else ""
        yield Line(f"{word.title()}: {bands}{now} ({_percent(size.chance)} won)")
    if "easy" not in sizes:
        yield Line("No number of these foes is easy. Weaken them, or take a kind out.")
    elif "even" not in sizes and "deadly" in sizes:
        yield Line("No number is even: one foe more or less swings it too far.")
    if "deadly" not in sizes:
        yield Line("No number that was tried is deadly. Stronger foes would be.")


def _assumptions(found: Forecast, game: Game, party: Sequence[Combatant], foes: Sequence[Combatant]) -> Pieces:
    yield Line(
        f"From {found.spread.count:,} fights each way. The party attacks the weakest foe with its best powers, "
        f"heals the badly hurt, and uses dailies when pressed. An area catches {AREA_TARGETS}.",
        "hint",
    )
    powers = [power for one in (*party, *foes) for power in one.sheet.powers]
    left_out = {
        "what powers do besides damage and healing": any(
            power.effect or power.deed not in ("attack", "heal") for power in powers
        ),
        "immediate actions": any(power.action == "immediate" for power in powers),
        **dict.fromkeys((*system_of(game).tactics, "terrain", "fleeing"), True),
    }
    yield Line(f"Left out: {listed(what for what, applies in left_out.items() if applies)}.", "hint")
    if hidden := [foe.name for foe in foes if foe.hidden]:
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
    return Panel("Who goes down", bars, _KEY, "" if named else "in the order listed", percent=True, height=480)
