"""Counters, as the table reads them."""

from collections.abc import Iterable

from bot.replies.phrases import worked_out
from bot.replies.reply import Line, Pieces, describe
from rules.actions.counters import CounterChanged, CountersListed
from rules.core.counters import Owner
from rules.core.game import Counter
from rules.core.view import View


def amount(counter: Counter) -> str:
    return f"{counter.value:,}/{counter.maximum:,}" if counter.maximum else f"{counter.value:,}"


def _rest(counter: Counter) -> str:
    return "" if counter.reset == "never" else f" ({counter.reset} rest)"


def _whose(owner: Owner) -> str:
    return owner.name if owner else "The party"


def counter_title(owner: Owner, counter: Counter) -> str:
    return f"{_whose(owner)}'s {counter.name}"


def counters_line(label: str, counters: Iterable[Counter]) -> Line:
    return Line(f"{label}: {'; '.join(f'{one.name} {amount(one)}{_rest(one)}' for one in counters)}")


@describe.register
def _changed(event: CounterChanged, view: View) -> Pieces:
    counter = event.counter
    title = counter_title(event.owner, counter)
    if event.removed:
        yield Line(f"Removed {title}, which stood at {amount(counter)}", "headline")
        return
    yield Line(f"{title}: {amount(counter)}{f' ({event.by:+,})' if event.by else _rest(counter)}", "headline")
    if event.dice:
        yield Line(worked_out(*event.dice), "dice")
    if event.surplus:
        yield Line(f"{event.surplus:,} did not fit under its max.", "warning")


@describe.register
def _listed(event: CountersListed, view: View) -> Pieces:
    yield Line("Counters", "headline")
    yield from (counters_line(_whose(owner), counters) for owner, counters in event.kept)
