"""Counters of a character or of the whole party: gold, XP, arrows, spell slots."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core import names, targeting
from rules.core.action import Action, Choice, Question, Record, Refs
from rules.core.counters import Owner, counters_of, keep, note_payment
from rules.core.events import Audience, Event
from rules.core.game import Counter
from rules.core.limits import MAX_COUNTED, MAX_COUNTERS, within
from rules.core.play import Play
from rules.dice import Roll
from rules.dice.notation import parse_typed
from rules.errors import RuleError

RESETS = ("short", "extended", "never")
PARTY, EACH, REMOVE = "party", "each", "remove"
_REMOVING = (REMOVE, "delete")
_CHANGE = re.compile(r"([-+=]?) ?([0-9]{1,30}|[0-9]{1,3}(?:[, ][0-9]{3}){1,9})")
_ROLLED_CHANGE = re.compile(r"([-+=]?) ?((?:[({0-9, ]|max|min)*d[0-9%].*)")


@dataclass(frozen=True)
class CounterChanged(Event):
    owner: Owner
    counter: Counter
    by: int = 0
    surplus: int = 0  # what did not fit under the maximum
    removed: bool = False
    dice: tuple[str, Roll] | None = None


@dataclass(frozen=True)
class CountersListed(Event):
    kept: tuple[tuple[Owner, tuple[Counter, ...]], ...]


def refill(play: Play, extended: bool) -> None:
    """Fill the counters that this rest resets. An extended rest does all that a short one does."""
    rests, refilled = ("short", "extended") if extended else ("short",), dict[str, None]()
    for owner in (None, *play.game.party):
        old = counters_of(play.game, owner)
        new = [replace(one, value=one.maximum) if one.reset in rests else one for one in old]
        if changed := [one.name for one in new if one not in old]:
            keep(play, owner, new)
            refilled |= dict.fromkeys(changed)
    if refilled:
        play.say(f"Refilled: {names.listed(refilled)}.")


@dataclass(frozen=True, kw_only=True)
class Count(Action):
    """Make, change or remove a counter. With nothing to change, list counters."""

    tag = "counter"
    command = "/counter"

    name: str | None = None
    change: str | None = None
    who: Refs | None = None
    maximum: int | None = None
    reset: str | None = None

    def run(self, play: Play) -> None:
        if (self.change, self.maximum, self.reset) == (None, None, None):
            self._list(play)
            return
        play.refuse_spectator("change counters")
        if self.name is None:
            raise RuleError("Say which counter, with name: gold, XP or arrows, for example.")
        typed, named = names.new_name(self.name), self._named(play)
        name = self._meant(play, typed, named)
        for owner in named or [self._usual_owner(play, name)]:
            if owner:
                targeting.control(play, owner)
            self._count(play, owner, name)

    def _meant(self, play: Play, name: str, named: Sequence[Owner]) -> str:
        """The counter that part of a name means. Unless it is being spent, a new one may be meant, so this asks."""
        owners = named or (None, *filter(play.caller.controls, play.game.characters))
        kept = {names.fold(one.name): one for owner in owners for one in counters_of(play.game, owner)}
        like = [one.name for one in names.matches(name, list(kept.values()))]
        if not like or names.fold(name) in kept or "new" in self.agreed:
            return name
        typed = names.fold(self.change or "")
        spending = typed.startswith("-") and not self.maximum
        if spending and not like[1:]:
            return like[0]
        choices = [Choice(one, replace(self, name=one)) for one in like[: names.MAX_LISTED]]
        if not (spending or typed in _REMOVING):
            choices.append(Choice("A new counter", replace(self, agreed=(*self.agreed, "new"))))
        raise Question(f"No counter is called {names.quoted(name)}. Did you mean {names.listed(like, 'or')}?", choices)

    def _named(self, play: Play) -> Sequence[Owner]:
        """The owners given in `who`."""
        party = play.game.characters
        if self.who is None:
            return []
        if isinstance(self.who, str) and not names.exact(self.who, party):
            word = names.fold(self.who)
            if word in (PARTY, f"the {PARTY}"):
                return [None]
            if word in (EACH, *targeting.EVERYONE) and party:
                some = play.game.party if word == EACH else party
                if present := [one for one in some if not (one.away or one.companion)]:
                    return present
                raise RuleError("No player's character is here. Name them, or say everyone for the whole game.")
        return targeting.find_all(play, self.who, party, "character")

    def _usual_owner(self, play: Play, name: str) -> Owner:
        """Whoever has the counter already, the caller's character first. A new one is theirs, or else the party's."""
        own = targeting.own(play)
        if own and (own.foe or (play.caller.gm and own.player != play.caller.id)):
            own = None
        for owner in (own, None):
            if names.exact(name, counters_of(play.game, owner)):
                return owner
        theirs = filter(play.caller.controls, play.game.characters)
        if others := [one for one in theirs if names.exact(name, one.counters)]:
            raise play.menu("Whose?", "who", ((one.name, one.id) for one in others), "Tap a name, or give it with who.")
        return own

    def _list(self, play: Play) -> None:
        play.record = Record.READ
        owners = self._named(play) or (None, *play.game.characters)
        kept = [(owner, counters_of(play.game, owner)) for owner in owners]
        if self.name is not None:
            kept = [(owner, tuple(names.matches(self.name, counters))) for owner, counters in kept]
        if not any(counters for _, counters in kept):
            none = "There are no counters" if self.name is None else f"No counter matches {names.quoted(self.name)}"
            raise RuleError(f"{none} yet. A name and a change make one: /counter name:gold change:+50")
        play.tell(CountersListed(tuple((owner, counters) for owner, counters in kept if counters)), Audience.CALLER)

    def _count(self, play: Play, owner: Owner, name: str) -> None:
        counters, whose = counters_of(play.game, owner), owner.name if owner else "The party"
        old = next(iter(names.exact(name, counters)), None)
        typed = names.fold(self.change or "")
        removing = typed in _REMOVING
        if old is None and (removing or (typed.startswith("-") and not self.maximum)):
            hint = names.did_you_mean(name, (names.fold(one.name) for one in counters))
            raise RuleError(f"{whose} has no counter {names.quoted(name)}. {hint or 'A change such as =20 makes it.'}")
        if old is None and len(counters) >= MAX_COUNTERS:
            raise RuleError(f"{whose} has {MAX_COUNTERS} counters, which is the limit. Remove one to make room.")
        if old and removing:
            if self.maximum is not None or self.reset is not None:
                raise RuleError("A counter that is removed takes no max or reset. Leave them out.")
            keep(play, owner, [one for one in counters if one is not old])
            play.tell(CounterChanged(owner, old, removed=True))
            return
        new = self._limited(old or Counter(name))
        start = old.value if old else 0 if typed.startswith("+") else new.maximum
        wanted, dice = (start, None) if self.change is None else self._changed(play, owner, start, old is not None)
        if wanted < 0:
            raise RuleError(f"{whose} has only {start:,} {new.name}, and cannot lose {start - wanted:,}.")
        new = replace(new, value=within(min(wanted, new.maximum or wanted), 0, MAX_COUNTED, "A counter"))
        keep(play, owner, [new if one is old else one for one in counters] if old else [*counters, new])
        play.tell(
            CounterChanged(owner, new, by=new.value - old.value if old else 0, surplus=wanted - new.value, dice=dice)
        )
        if old:
            note_payment(play, owner, new.name, old.value - new.value)

    def _limited(self, counter: Counter) -> Counter:
        """The counter with the maximum and the reset that were given."""
        if self.maximum is not None:
            counter = replace(counter, maximum=within(self.maximum, 0, MAX_COUNTED, "max"))
        if self.reset is not None:
            counter = replace(counter, reset=names.choose(self.reset, RESETS, "a rest that refills"))
        if counter.reset != "never" and not counter.maximum:
            raise RuleError("A rest refills a counter to its max, so it needs one, unless it is never refilled.")
        return counter

    def _changed(self, play: Play, owner: Owner, value: int, exists: bool) -> tuple[int, tuple[str, Roll] | None]:
        """The new value, and any dice that it took. A roll takes no more than there is, so that none is refused."""
        typed = names.fold(self.change or "")
        if not (found := _CHANGE.fullmatch(typed) or _ROLLED_CHANGE.fullmatch(typed)):
            cure = f"Give a whole number or dice, as +50, -1, =3 or +2d6, or {REMOVE}."
            raise RuleError(f"{names.quoted(self.change or '')} is not a change. {cure}")
        sign, dice = found[1], parse_typed(found[2]) if found.re is _ROLLED_CHANGE else None
        if dice and dice.label:
            raise RuleError(f"A change takes only dice or a number. Leave out {names.quoted(dice.label)}.")
        amount = dice.maximum().total if dice else int(re.sub("[, ]", "", found[2]))
        within(amount, 0, MAX_COUNTED, "A change")
        if not sign and exists:
            shown, meanings = dice.text if dice else f"{amount:,}", {"+": "Add", "-": "Take", "=": "Set to"}
            raise Question(
                f"Add {shown}, take it away, or set the counter to it?",
                [Choice(f"{verb} {shown}", replace(self, change=f"{to}{shown}")) for to, verb in meanings.items()],
            )
        rolled = (dice.text, dice.roll(play.dice_of(owner), "counter")) if dice else None
        play.hint_caller(dice.hint if dice else "")
        if rolled:
            amount = min(max(0, rolled[1].total), value if sign == "-" else MAX_COUNTED)
        return {"+": value + amount, "-": value - amount}.get(sign, amount), rolled
