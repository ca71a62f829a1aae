"""/challenge."""

from collections.abc import Iterator
from typing import Annotated

from bot.cogs.checks import SKILLS
from bot.commands import suggest
from bot.commands.options import Bonus, Rolled
from bot.commands.slash import Option, slash
from bot.replies.board import challenge_line, challenge_score, successes
from bot.replies.phrases import passed, plus
from bot.replies.reply import Button, Line, Pieces, describe
from rules.actions.challenge import (
    FAILURES,
    KINDS,
    ChallengeChecked,
    ChallengeStarted,
    ChallengeStated,
    CheckChallenge,
    EndChallenge,
    StartChallenge,
    TickChallenge,
    dc_is_secret,
    dc_of,
    filled,
    goal,
    lost,
    won,
)
from rules.core.game import Challenge
from rules.core.names import counted
from rules.core.view import View
from rules.dnd4e.stats import title

_TALKING = ("diplomacy", "bluff", "intimidate", "insight")
_CHECKERS = suggest.one(lambda typing: [c.name for c in typing.context.view.party if typing.context.caller.controls(c)])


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


def _against(view: View, dc: int, secret: bool) -> str:
    return "against a secret DC" if secret and not view.gm else f"against DC {dc}"


def _buttons(challenge: Challenge) -> Iterator[Button]:
    talking = challenge.talking
    for skill in _TALKING if talking else ():
        yield Button(skill.title(), CheckChallenge(skill=skill, once=True), "main")
    yield Button("Other skill" if talking else "Check", CheckChallenge(choose=True), "plain" if talking else "main")
    if challenge.kind == "meters":
        yield Button("Tick", TickChallenge())


@describe.register
def _challenge_started(event: ChallengeStarted, view: View) -> Pieces:
    challenge = event.challenge
    if challenge.kind == "tally":
        terms = f"{successes(challenge.needed)} before {FAILURES} failures"
    else:
        in_all = f" ({goal(view.game, challenge)} in all)" if view.party else ""
        terms = f"{successes(challenge.needed)} a character{in_all} before {counted(challenge.clock, 'tick')}"
    yield Line(f"{challenge.name}: {terms}", "headline")
    against = _against(view, dc_of(view.game, challenge), dc_is_secret(view.game, challenge))
    yield Line(f"Each check is d20 + a skill {against}. Tap, or use /challenge check.")
    yield from _buttons(challenge)


@describe.register
def _challenge_checked(event: ChallengeChecked, view: View) -> Pieces:
    skill = title(event.skill)
    verdict = f"{'succeeds' if event.gained else 'fails'}{f' at {skill}' if skill else ''}"
    yield Line(
        f"{event.roller.name} {verdict}: {event.total} {_against(view, event.dc, event.secret)}",
        "headline",
        symbol=passed(event.gained > 0),
    )
    added = f"{plus(event.trained)} {skill}" if event.trained else ""
    added += f"{plus(event.bonus)} bonus" if event.bonus else ""
    worth = f", worth {successes(event.gained)}" if event.gained > 1 else ""
    yield Line(f"d20: {event.face}{added}{f' = {event.total}' if added else ''}{worth}", "dice")


@describe.register
def _challenge_stated(event: ChallengeStated, view: View) -> Pieces:
    challenge, game = event.challenge, view.game
    if game.challenge:
        yield challenge_line(game, challenge)
        yield from _buttons(challenge)
    else:
        end = "is won" if won(game, challenge) else "is lost" if lost(challenge) else "ends undecided"
        yield Line(f"{challenge.name} {end}: {challenge_score(game, challenge)}", "headline", keep=True)
    present = [one for one in view.party if not one.away or one.id in challenge.meters]
    if present and challenge.kind == "meters":
        meters = (f"{one.name} {filled(challenge, one)} of {challenge.needed}{' (away)' * one.away}" for one in present)
        yield Line(", ".join(meters))
