"""Surprise: ambushes, lookouts and those who aid them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core import names, targeting
from rules.core.action import Action, Choice, Question, Right
from rules.core.events import Audience, Event, Note, SurpriseStated
from rules.core.game import SIDES, Combatant, Side, other
from rules.core.limits import MAX_BONUS, modifier, within
from rules.core.play import Play
from rules.dnd4e.stats import stat
from rules.errors import RuleError

PASSIVE_BASE = 10
AID_DC, AID_BONUS, MAX_HELPERS = 10, 2, 4
WHICH: dict[str, tuple[Side, ...]] = {"party": ("party",), "foes": ("foes",), "both": SIDES, "nobody": ()}


@dataclass(frozen=True)
class Check:
    """One d20. Without a `name`, the side rolled as a whole. A `secret` one is a hidden helper's."""

    side: Side
    name: str
    skill: str
    face: int
    bonus: int
    secret: bool
    helpers: tuple["Check", ...] = ()
    foes: bool = False  # its die and bonus are the GM's secret

    @property
    def helps(self) -> bool:
        return self.total >= AID_DC

    @property
    def aid(self) -> int:
        return AID_BONUS * sum(helper.helps for helper in self.helpers)

    @property
    def total(self) -> int:
        return self.face + self.bonus + self.aid


@dataclass(frozen=True)
class Attempt:
    """An ambush against passive Perception, or a lookout against 10 + Stealth."""

    check: Check
    passive: int
    lookout: Check | None = None  # who watched for this ambush
    open_target: bool = False  # the number to reach is no secret of the GM's

    @property
    def needed(self) -> int:
        return max(self.passive, self.lookout.total) if self.lookout else self.passive

    @property
    def succeeds(self) -> bool:
        return self.check.total >= self.needed


@dataclass(frozen=True)
class SurpriseSettled(Event):
    surprised: tuple[Side, ...]
    attempts: tuple[Attempt, ...]
    defaults: bool  # a side had no sheets, and nothing stood in for them
    open_book: bool  # with no GM there are no secrets


@dataclass(frozen=True, kw_only=True)
class Surprise(Action):
    """Settle who is surprised, by an ambush, a lookout or the GM's word."""

    tag = "surprise"
    command = "/surprise"
    right = Right.HOST

    ambush: str | None = None
    lookout: str | None = None
    aid: str | None = None
    surprised: str | None = None
    stealth: int | None = None
    passive: int | None = None
    public: bool = False

    def run(self, play: Play) -> None:
        scene = _Scene(play, self)
        if self.surprised is not None:
            if self._describes_a_roll():
                raise RuleError("surprised settles it with no roll. Give it alone, or leave it out to roll.")
            attempts, surprised = [], _sides(self.surprised)
        elif scene.ambushes or scene.lookouts:
            attempts = scene.attempts()
            caught = {other(attempt.check.side) for attempt in attempts if attempt.succeeds}
            surprised = tuple(side for side in SIDES if side in caught)
        else:
            raise self._question()
        audience = play.gm_roll(self.public)
        play.tell(SurpriseSettled(surprised, tuple(attempts), scene.defaults, not play.caller.gm), audience)
        for side in scene.lookouts.keys() & set(scene.ambushes) if len(scene.ambushes) == 1 else ():
            whose = "The party's" if side == "party" else "The foes'"
            idle = Note(f"{whose} lookout did not roll: the other side lays no ambush.", "hint")
            play.tell(idle, Audience.CALLER)
        game, sealed = play.game, audience is Audience.SEALED
        if game.round == 1:
            if sealed and (surprised or play.fight.surprised):  # the table must know whose turns are skipped
                play.tell(SurpriseStated(surprised))
            play.change_fight(surprised=surprised)
        else:
            lifted = sealed and not surprised and bool(game.surprised or game.surprise_lifted)
            play.change(surprised=surprised, surprise_lifted=lifted)

    def _describes_a_roll(self) -> bool:
        return any(given is not None for given in (self.ambush, self.lookout, self.aid, self.stealth, self.passive))

    def _question(self) -> Question:
        choices = [
            Choice("Party ambushes", replace(self, ambush="party")),
            Choice("Foes ambush", replace(self, ambush="foes")),
            Choice("Both ambush", replace(self, ambush="both")),
            Choice("Party keeps watch", replace(self, lookout="party")),
            Choice("Foes keep watch", replace(self, lookout="foes")),
        ]
        if not (self._describes_a_roll() or self.rolled):
            choices += [Choice(f"No roll: {which} surprised", replace(self, surprised=which)) for which in WHICH]
        return Question("Who might catch the other side unaware?", choices, "Tap one, or give ambush or lookout.")


def _sides(word: str) -> tuple[Side, ...]:
    return WHICH[names.choose(word, tuple(WHICH), "a side")]


class _Scene:
    """Who sneaks, who watches and who helps."""

    def __init__(self, play: Play, asked: Surprise) -> None:
        self.play, self.defaults = play, False
        self.stealth = None if asked.stealth is None else modifier(asked.stealth, "stealth")
        self.passive = None if asked.passive is None else within(asked.passive, 0, MAX_BONUS, "passive")
        self.ambushes = _sides(asked.ambush or "nobody")
        self.lookouts: dict[Side, Combatant | None] = {}  # None: the side's keenest
        for name in targeting.split(asked.lookout or "", play.view.combatants):
            self._post_lookout(name)
        self.two_way = len(self.ambushes or self.lookouts) > 1
        self.volunteers: list[Combatant] = []  # those of a group in aid, who help if there is room
        self.helpers = self._helpers(asked.aid or "") if self.ambushes or self.lookouts else []

    def _present(self, side: Side) -> list[Combatant]:
        """A hidden ally takes no part, since the party's numbers would give it away."""
        return [one for one in self.play.game.on(side) if one.standing and not (one.ally and one.hidden)]

    def _is_open(self, side: Side) -> bool:
        """Whether the players know all of this side's numbers."""
        return side == "party" and not any(one.ally for one in self._present(side))

    def _find(self, name: str, likely: Side) -> Combatant:
        """On a side with no sheets, a name that matches no one is just a label."""
        if not self.play.game.on(likely) and not names.plain_matches(name, self.play.view.combatants):
            return targeting.label(name, likely)
        found = targeting.find(self.play, name)
        if not found.standing:
            raise RuleError(f"{found.name} is {found.why_out}, and can take no part. Name another.")
        return found

    def _group(self, name: str) -> list[Combatant]:
        """The standing members of a group; nobody if this names no group."""
        if targeting.group(name, self.play.view.combatants) is None:
            return []
        return targeting.seen_first(targeting.find_all(self.play, name, only=lambda one: one.standing, hidden_too=True))

    def _post_lookout(self, name: str) -> None:
        posted: dict[Side, Combatant | None]
        if names.fold(name) in WHICH and not names.exact(name, self.play.view.combatants):
            posted = dict.fromkeys(_sides(name))
        elif members := self._group(name):
            posted = {members[0].side: max(members, key=lambda one: stat(one.sheet, "perception"))}
        else:
            found = self._find(name, "foes" if self.ambushes == ("party",) else "party")
            posted = {found.side: found}
        if posted.keys() & self.lookouts.keys():
            raise RuleError("A side has one lookout. Name the others in aid.")
        self.lookouts |= posted

    def _helpers(self, text: str) -> list[Combatant]:
        rolling = [*self.ambushes, *self.lookouts]
        helpers: list[Combatant] = []
        for name in targeting.split(text, self.play.view.combatants):
            members = self._group(name)
            one = members[0] if members else self._find(name, rolling[0])
            if one.side not in rolling:
                raise RuleError(f"{one.name} has nothing to aid: their side has no ambush and no lookout. Add one.")
            if members:
                self.volunteers += [member for member in members if member not in self.volunteers]
                continue
            if one in helpers:
                raise RuleError(f"{one.name} is named twice. Name each once.")
            helpers.append(one)
            if sum(helper.side == one.side for helper in helpers) > MAX_HELPERS:
                raise RuleError(f"At most {MAX_HELPERS} can aid one roll. Name fewer.")
        return helpers

    def _stands_in(self, side: Side, number: int | None) -> int | None:
        """The typed `stealth` or `passive`, or None if both sides roll and the party has sheets of its own to use."""
        return None if self.two_way and side == "party" and self._present("party") else number

    def _lowest_stealth(self, side: Side) -> tuple[Combatant | None, int]:
        if (given := self._stands_in(side, self.stealth)) is not None:
            return None, given
        one = min(self._present(side), key=lambda c: (stat(c.sheet, "stealth"), c in self.helpers), default=None)
        self.defaults |= one is None
        return one, stat(one.sheet, "stealth") if one else 0

    def _best_perception(self, side: Side) -> tuple[Combatant | None, int]:
        if (given := self._stands_in(side, self.passive)) is not None:
            return None, given - PASSIVE_BASE
        one = max(self._present(side), key=lambda c: (stat(c.sheet, "perception"), c not in self.helpers), default=None)
        self.defaults |= one is None
        return one, stat(one.sheet, "perception") if one else 0

    def _roll(
        self,
        side: Side,
        one: Combatant | None,
        skill: str,
        bonus: int,
        helpers: Sequence[Combatant],
        helping: bool = False,
    ) -> Check:
        if one and one in helpers:
            raise RuleError(f"{one.name} makes the {skill.title()} roll, and cannot also aid it. Take them out of aid.")
        aid = tuple(self._roll(side, helper, skill, stat(helper.sheet, skill), (), True) for helper in helpers)
        # Players are shown the foes' own roll without a name, so only a hidden helper's is left out.
        roller = one if helping or not (one and one.foe) else None
        foes = one.foe if one else side == "foes"
        face = self.play.d20(roller, "surprise", foes=foes and self.play.caller.gm)
        return Check(side, one.name if one else "", skill, face, bonus, bool(roller and roller.hidden), aid, foes)

    def _helping(self, side: Side, roller: Combatant | None) -> list[Combatant]:
        spare = [one for one in self.volunteers if one != roller and one not in self.helpers]
        return [one for one in self.helpers + spare if one.side == side][:MAX_HELPERS]

    def _watch(self, side: Side) -> Check:
        one = self.lookouts[side]
        if one is None:
            one, bonus = self._best_perception(side)
        elif self._stands_in(side, self.passive) is not None and (
            one.id == targeting.OFF_THE_BOOKS or not self.ambushes
        ):
            bonus = self._best_perception(side)[1]
        else:
            bonus = stat(one.sheet, "perception")
        return self._roll(side, one, "perception", bonus, [] if side in self.ambushes else self._helping(side, one))

    def _ambush(self, side: Side) -> Attempt:
        sneaker, stealth = self._lowest_stealth(side)
        check, watchers = self._roll(side, sneaker, "stealth", stealth, self._helping(side, sneaker)), other(side)
        passive = PASSIVE_BASE + self._best_perception(watchers)[1]
        lookout = self._watch(watchers) if watchers in self.lookouts else None
        return Attempt(check, passive, lookout, self._is_open(watchers))

    def attempts(self) -> list[Attempt]:
        if self.ambushes:
            return [self._ambush(side) for side in self.ambushes]
        watching = [side for side in SIDES if side in self.lookouts]
        return [
            Attempt(
                self._watch(side), PASSIVE_BASE + self._lowest_stealth(other(side))[1], None, self._is_open(other(side))
            )
            for side in watching
        ]
