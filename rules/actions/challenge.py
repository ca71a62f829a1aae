"""Challenges: a tally of successes before three failures, or meters against a clock."""

from dataclasses import dataclass, replace

from rules.core import names, targeting
from rules.core.action import Action, Ref, Right
from rules.core.events import Audience, Event, Note
from rules.core.game import Challenge, Combatant, Game
from rules.core.limits import MAX_BONUS, modifier, within
from rules.core.play import Play
from rules.dnd4e.difficulty import difficulty, foes_in_sight, opposition_level
from rules.dnd4e.skills import read_skill
from rules.dnd4e.stats import SKILLS, stat, title
from rules.errors import RuleError
from rules.powers.system import System

KINDS = ("tally", "meters")
NEGOTIATION = "Negotiation"
FAILURES = 3
TALLY, METER, CLOCK = 4, 6, 6  # the default lengths
LONGEST = 100


def is_negotiation(name: str) -> bool:
    """Whether a challenge of this name is a negotiation. Asked once, when it starts."""
    return names.fold(name) == names.fold(NEGOTIATION)


def dc_of(game: Game, challenge: Challenge) -> int:
    """The DC that the GM gave, or else the Moderate one for the opposition's level."""
    return difficulty(game, opposition_level(game)).moderate if challenge.dc is None else challenge.dc


def dc_is_secret(game: Game, challenge: Challenge) -> bool:
    """Whether the DC comes from a foe's level."""
    return challenge.dc is None and foes_in_sight(game)


def filled(challenge: Challenge, character: Combatant) -> int:
    """The boxes of their meter that are filled. It holds `needed`."""
    return min(challenge.meters.get(character.id, 0), challenge.needed)


def _is_full(challenge: Challenge, character: Combatant) -> bool:
    return challenge.kind == "meters" and filled(challenge, character) == challenge.needed


def progress(game: Game, challenge: Challenge) -> int:
    """The successes that count toward the goal. The meter of someone who is away waits for them."""
    if challenge.kind == "tally":
        return challenge.successes
    return sum(filled(challenge, one) for one in game.party if not one.away)


def goal(game: Game, challenge: Challenge) -> int:
    """The successes needed to win. With meters, that is `needed` for each character present."""
    if challenge.kind == "tally":
        return challenge.needed
    return challenge.needed * max(1, sum(not one.away for one in game.party))


def won(game: Game, challenge: Challenge) -> bool:
    return progress(game, challenge) >= goal(game, challenge)


def lost(challenge: Challenge) -> bool:
    return challenge.failures >= FAILURES if challenge.kind == "tally" else challenge.ticks >= challenge.clock


@dataclass(frozen=True)
class ChallengeStarted(Event):
    challenge: Challenge


@dataclass(frozen=True)
class ChallengeChecked(Event):
    roller: Combatant
    skill: str  # empty for a plain d20
    face: int
    trained: int
    bonus: int
    dc: int
    gained: int
    secret: bool  # the DC is

    @property
    def total(self) -> int:
        return self.face + self.trained + self.bonus


@dataclass(frozen=True)
class ChallengeStated(Event):
    """A challenge's progress. The challenge is over if `Game.challenge` is None."""

    challenge: Challenge


def _running(play: Play) -> Challenge:
    if play.game.challenge is None:
        raise RuleError("No challenge is on. The GM begins one with /challenge start.")
    return play.game.challenge


def _advance(play: Play, challenge: Challenge) -> None:
    play.change(challenge=None if won(play.game, challenge) or lost(challenge) else challenge)
    play.tell(ChallengeStated(challenge))


def settle(play: Play) -> None:
    """End a meters challenge that is now won because a character's leaving lowered its goal."""
    if (challenge := play.game.challenge) and won(play.game, challenge):
        _advance(play, challenge)


@dataclass(frozen=True, kw_only=True)
class StartChallenge(Action):
    tag = "challenge.start"
    command = "/challenge start"
    right = Right.HOST

    name: str | None = None
    kind: str | None = None
    successes: int | None = None
    dc: int | None = None
    clock: int | None = None

    def run(self, play: Play) -> None:
        meters = names.choose(self.kind, KINDS, "a kind of challenge") == "meters" if self.kind else None
        if meters is False and self.clock is not None:
            raise RuleError(f"A tally has no clock: it ends at {FAILURES} failures. Leave it out, or use kind:meters.")
        name = names.tidy(self.name or "") or "Challenge"
        if len(name) > names.MAX_NAME:
            raise RuleError(f"A name holds at most {names.MAX_NAME} characters. Shorten it.")
        dc = None if self.dc is None else within(self.dc, 1, MAX_BONUS, "dc")
        if meters or self.clock is not None:
            clock = _length(self.clock, CLOCK, "clock")
            new = Challenge(play.new_id(), name, "meters", _length(self.successes, METER, "successes"), dc, clock=clock)
        else:
            new = Challenge(play.new_id(), name, "tally", _length(self.successes, TALLY, "successes"), dc)
        new = replace(new, talking=is_negotiation(name))
        if old := play.game.challenge:
            play.confirm("replace", f"{names.quoted(old.name)} is still on. Drop it, and start this one?", "Replace it")
        play.change(challenge=new)
        play.tell(ChallengeStarted(new))
        if dc_is_secret(play.game, new):
            source = f"Moderate for level {opposition_level(play.game)}"
            play.tell(Note(f"The DC is {dc_of(play.game, new)}: {source}. Players do not see it.", "hint"), Audience.GM)

    def consumes(self, game: Game, system: System) -> object:
        return game.fights, game.challenge and game.challenge.id


def _length(given: int | None, default: int, what: str) -> int:
    return default if given is None else within(given, 1, LONGEST, what)


@dataclass(frozen=True, kw_only=True)
class CheckChallenge(Action):
    tag = "challenge.check"
    command = "/challenge check"

    skill: str | None = None
    bonus: int | None = None
    hits: int | None = None
    actor: Ref | None = None
    choose: bool = False  # ask which skill; anyone at the table may press such a button
    once: bool = False  # the button goes stale after one check, so a double tap cannot roll twice

    def run(self, play: Play) -> None:
        challenge = _running(play)
        if self.hits is not None and challenge.kind == "tally":
            raise RuleError("hits is for meters: in a tally each success counts once. Leave it out.")
        named = self._rollers(play, challenge)
        if not (rollers := [one for one in named if not _is_full(challenge, one)]):
            raise _all_full(play, challenge, named)
        if self.choose and self.skill is None:
            raise _which_skill(play, rollers[0])
        skill = read_skill(play, self.skill, rollers) if self.skill else ""
        for roller in rollers:
            challenge = self._check(play, challenge, roller, skill)
            if won(play.game, challenge) or lost(challenge):
                break
        _advance(play, challenge)

    def _check(self, play: Play, challenge: Challenge, roller: Combatant, skill: str) -> Challenge:
        if not roller.standing:
            play.warn(f"{roller.name} is {roller.why_out}, but acts anyway.")
        face = play.dice_of(roller).roll(20, "challenge")
        boxes = _length(self.hits, 2 if face == 20 and challenge.kind == "meters" else 1, "hits")
        if challenge.kind == "meters":
            boxes = min(boxes, challenge.needed - filled(challenge, roller))
        dc, secret = dc_of(play.game, challenge), dc_is_secret(play.game, challenge)
        trained = stat(roller.sheet, skill)
        checked = ChallengeChecked(roller, skill, face, trained, modifier(self.bonus), dc, boxes, secret)
        if checked.total < dc:
            play.tell(replace(checked, gained=0))
            return replace(challenge, failures=challenge.failures + 1)
        play.tell(checked)
        meters = {**challenge.meters, roller.id: challenge.meters.get(roller.id, 0) + boxes}
        return replace(challenge, successes=challenge.successes + boxes, meters=meters)

    def _rollers(self, play: Play, challenge: Challenge) -> list[Combatant]:
        if self.actor is None:
            return [self._default_roller(play, challenge)]
        found = targeting.find_all(play, self.actor, play.game.party, "character", targeting.able)
        return [targeting.control(play, one) for one in found]

    def _default_roller(self, play: Play, challenge: Challenge) -> Combatant:
        """The caller's character, unless that one's meter is full and they control another."""
        mine = targeting.own(play) if play.caller.gm else targeting.actor(play, None, create=True)
        others = [one for one in play.game.party if play.caller.controls(one) and not _is_full(challenge, one)]
        if mine and not mine.foe and not (others and _is_full(challenge, mine)):
            return mine
        if not others:
            raise RuleError("The party is empty. A player's first /challenge check, or /char set, adds a character.")
        raise play.menu(
            "Who checks?", "actor", ((one.name, one.id) for one in others), "Tap a name, or give it with as."
        )

    def consumes(self, game: Game, system: System) -> object:
        now = game.challenge
        return now and (now.id, self.once and now.successes + now.failures)


def _all_full(play: Play, challenge: Challenge, rollers: list[Combatant]) -> RuleError:
    rest = names.listed(one.name for one in play.game.party if not (one.away or _is_full(challenge, one)))
    full = names.listed(one.name for one in rollers)
    done = "have filled their meters" if rollers[1:] else "has a full meter"
    return RuleError(f"{full} {done}. {f'The rest is up to {rest}.' if rest else '/char away brings someone back.'}")


def _which_skill(play: Play, roller: Combatant) -> RuleError:
    own = [name for name in roller.sheet.stats if not play.system.glossary.stats.find(name)]
    best = sorted((*SKILLS, *own), key=lambda skill: -stat(roller.sheet, skill))
    answers = ((f"{title(skill)} {stat(roller.sheet, skill):+}", skill) for skill in best)
    return play.menu(f"Which skill does {roller.name} use?", "skill", answers)


@dataclass(frozen=True, kw_only=True)
class TickChallenge(Action):
    tag = "challenge.tick"
    command = "/challenge tick"
    right = Right.HOST

    def run(self, play: Play) -> None:
        challenge = _running(play)
        if challenge.kind == "tally":
            raise RuleError(f"A tally has no clock: it ends at {FAILURES} failures, or with /challenge end.")
        play.say("The clock ticks", tone="headline")
        _advance(play, replace(challenge, ticks=challenge.ticks + 1))

    def consumes(self, game: Game, system: System) -> object:
        return game.challenge and (game.challenge.id, game.challenge.ticks)


@dataclass(frozen=True, kw_only=True)
class EndChallenge(Action):
    tag = "challenge.end"
    command = "/challenge end"
    right = Right.HOST

    def run(self, play: Play) -> None:
        play.tell(ChallengeStated(_running(play)))
        play.change(challenge=None)
