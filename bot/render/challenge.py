"""Challenges."""

from collections.abc import Iterator

from bot.render.phrases import passed, plus
from bot.render.reply import Button, Line, Pieces, describe
from rules.actions.challenge import (
    FAILURES,
    ChallengeChecked,
    ChallengeStarted,
    ChallengeStated,
    CheckChallenge,
    TickChallenge,
    dc_is_secret,
    dc_of,
    filled,
    goal,
    lost,
    progress,
    won,
)
from rules.core.game import Challenge, Game
from rules.core.names import counted
from rules.core.view import View
from rules.dnd4e.stats import title

_TALKING = ("diplomacy", "bluff", "intimidate", "insight")


def _successes(count: int) -> str:
    return counted(count, "success", "successes")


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
        terms = f"{_successes(challenge.needed)} before {FAILURES} failures"
    else:
        in_all = f" ({goal(view.game, challenge)} in all)" if view.party else ""
        terms = f"{_successes(challenge.needed)} a character{in_all} before {counted(challenge.clock, 'tick')}"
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
    worth = f", worth {_successes(event.gained)}" if event.gained > 1 else ""
    yield Line(f"d20: {event.face}{added}{f' = {event.total}' if added else ''}{worth}", "dice")


def _score(game: Game, challenge: Challenge) -> str:
    so_far = f"{progress(game, challenge)} of {_successes(goal(game, challenge))}"
    if challenge.kind == "tally":
        return f"{so_far}, {challenge.failures} of {FAILURES} failures"
    return f"{so_far}, clock {challenge.ticks} of {challenge.clock}"


def challenge_line(game: Game, challenge: Challenge) -> Line:
    return Line(f"{challenge.name}: {_score(game, challenge)}", keep=True)


@describe.register
def _challenge_stated(event: ChallengeStated, view: View) -> Pieces:
    challenge, game = event.challenge, view.game
    if game.challenge:
        yield challenge_line(game, challenge)
        yield from _buttons(challenge)
    else:
        end = "is won" if won(game, challenge) else "is lost" if lost(challenge) else "ends undecided"
        yield Line(f"{challenge.name} {end}: {_score(game, challenge)}", "headline", keep=True)
    present = [one for one in view.party if not one.away or one.id in challenge.meters]
    if present and challenge.kind == "meters":
        meters = (f"{one.name} {filled(challenge, one)} of {challenge.needed}{' (away)' * one.away}" for one in present)
        yield Line(", ".join(meters))
