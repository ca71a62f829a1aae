"""First contact, and challenges."""

from typing import Annotated

from bot.cogs import suggest
from bot.cogs.checks import SKILLS
from bot.cogs.command import Option, slash
from bot.cogs.options import Bonus, Public, Rolled
from rules.actions.challenge import KINDS, CheckChallenge, EndChallenge, StartChallenge, TickChallenge
from rules.actions.contact import DISTANCES, Distance, Reaction
from rules.actions.surprise import WHICH, Surprise
from rules.core.game import SIDES

_LOOKOUTS = suggest.several(lambda typing: [*SIDES, *suggest.everyone(typing)])
_CHECKERS = suggest.one(lambda typing: [c.name for c in typing.context.view.party if typing.context.caller.controls(c)])


@slash("surprise")
def surprise(
    ambush: Annotated[str | None, Option("Who sneaks up or lies in wait", choices=(*SIDES, "both"))] = None,
    lookout: Annotated[str | None, Option("Who keeps watch: a name, or party or foes", _LOOKOUTS)] = None,
    aid: Annotated[str | None, Option("Who helps, four a side at most", suggest.several(suggest.everyone))] = None,
    surprised: Annotated[str | None, Option("Say who is surprised, with no roll", choices=tuple(WHICH))] = None,
    stealth: Annotated[int | None, Option("The sneaking side's lowest Stealth; by default from their sheets")] = None,
    passive: Annotated[int | None, Option("The other side's passive Perception; by default from their sheets")] = None,
    public: Public = False,
    rolled: Rolled = None,
) -> Surprise:
    """GM: who is surprised? Alone, it asks with buttons"""
    return Surprise(
        ambush=ambush,
        lookout=lookout,
        aid=aid,
        surprised=surprised,
        stealth=stealth,
        passive=passive,
        public=public,
        rolled=rolled,
    )


@slash("distance")
def distance(
    terrain: Annotated[str, Option("Where the sides meet", choices=tuple(DISTANCES))],
    public: Public = False,
    rolled: Rolled = None,
) -> Distance:
    """GM: how many squares apart the sides are when they meet"""
    return Distance(terrain=terrain, public=public, rolled=rolled)


@slash("reaction")
def reaction(public: Public = False, rolled: Rolled = None) -> Reaction:
    """GM: the foes' attitude, and what it takes to talk them round"""
    return Reaction(public=public, rolled=rolled)


@slash("challenge start")
def start(
    name: Annotated[str | None, Option("What to call it")] = None,
    kind: Annotated[str | None, Option("Tally: before 3 failures. Meters: against a clock", choices=KINDS)] = None,
    successes: Annotated[int | None, Option("Needed: 4 in a tally, or 6 a character with meters")] = None,
    dc: Annotated[int | None, Option("By default Moderate, at the foes' level or the party's")] = None,
    clock: Annotated[int | None, Option("Meters: the ticks until time runs out; 6 by default")] = None,
) -> StartChallenge:
    """GM: start a negotiation or another skill challenge"""
    return StartChallenge(name=name, kind=kind, successes=successes, dc=dc, clock=clock)


@slash("challenge check")
def check(
    skill: Annotated[str | None, Option("A skill or ability, from your sheet", SKILLS)] = None,
    bonus: Bonus = None,
    hits: Annotated[int | None, Option("Meters: how many boxes a success fills")] = None,
    as_: Annotated[str | None, Option("Who checks; by default your character", _CHECKERS)] = None,
    rolled: Rolled = None,
) -> CheckChallenge:
    """Make a skill check in the challenge"""
    return CheckChallenge(skill=skill, bonus=bonus, hits=hits, actor=as_, rolled=rolled)


@slash("challenge tick")
def tick() -> TickChallenge:
    """GM: move the challenge's clock on by one"""
    return TickChallenge()


@slash("challenge end")
def end() -> EndChallenge:
    """GM: end the challenge as it stands"""
    return EndChallenge()
