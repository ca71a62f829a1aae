"""/counter."""

from collections.abc import Iterable
from typing import Annotated

from bot.commands import suggest
from bot.commands.options import Rolled
from bot.commands.slash import Option, slash
from bot.replies.phrases import worked_out
from bot.replies.reply import Line, Pieces, describe
from rules.actions.counters import EACH, PARTY, REMOVE, RESETS, Count, CounterChanged, CountersListed
from rules.core.counters import Owner
from rules.core.game import Counter
from rules.core.view import View


def _names(typing: suggest.Typing) -> list[str]:
    """The caller's own counters, the party's, and then everyone else's."""
    view, caller = typing.context.view, typing.context.caller
    own = [counter for one in view.characters if caller.controls(one) for counter in one.counters]
    everyones = [counter for one in view.characters for counter in one.counters]
    return [counter.name for counter in (*own, *view.game.counters, *everyones)]


def _owners(typing: suggest.Typing) -> list[str]:
    groups = [PARTY, EACH] if typing.context.caller.gm else [PARTY]
    return ([] if "," in typing.text else groups) + suggest.characters(typing)


@slash("counter")
def counter(
    name: Annotated[
        str | None, Option("Such as gold or arrows; leave it out to list them", suggest.one(_names), leads=True)
    ] = None,
    change: Annotated[str | None, Option(f"+50, -1, =3, +2d6, or {REMOVE}")] = None,
    who: Annotated[
        str | None, Option("A character, party for a shared one, or each; by default yours", suggest.several(_owners))
    ] = None,
    max: Annotated[int | None, Option("The most it holds; 0 for no limit")] = None,
    reset: Annotated[str | None, Option("The rest that refills it to its max", choices=RESETS)] = None,
    rolled: Rolled = None,
) -> Count:
    """Keep count of gold, XP, arrows or spell slots"""
    return Count(name=name, change=change, who=who, maximum=max, reset=reset, rolled=rolled)


def _amount(counter: Counter) -> str:
    return f"{counter.value:,}/{counter.maximum:,}" if counter.maximum else f"{counter.value:,}"


def _rest(counter: Counter) -> str:
    return "" if counter.reset == "never" else f" ({counter.reset} rest)"


def _whose(owner: Owner) -> str:
    return owner.name if owner else "The party"


def counters_line(label: str, counters: Iterable[Counter]) -> Line:
    return Line(f"{label}: {'; '.join(f'{one.name} {_amount(one)}{_rest(one)}' for one in counters)}")


@describe.register
def _changed(event: CounterChanged, view: View) -> Pieces:
    counter = event.counter
    title = f"{_whose(event.owner)}'s {counter.name}"
    if event.removed:
        yield Line(f"Removed {title}, which stood at {_amount(counter)}", "headline")
        return
    yield Line(f"{title}: {_amount(counter)}{f' ({event.by:+,})' if event.by else _rest(counter)}", "headline")
    if event.dice:
        yield Line(worked_out(*event.dice), "dice")
    if event.surplus:
        yield Line(f"{event.surplus:,} did not fit under its max.", "warning")


@describe.register
def _listed(event: CountersListed, view: View) -> Pieces:
    yield Line("Counters", "headline")
    yield from (counters_line(_whose(owner), counters) for owner, counters in event.kept)
