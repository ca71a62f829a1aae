"""Declaring actions, which are public and can be changed until the roll."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core import names, targeting
from rules.core.action import Action, Ref
from rules.core.events import Audience, Event, Note
from rules.core.game import Combatant, Game
from rules.core.play import Play
from rules.core.system import System
from rules.errors import RuleError
from rules.systems.skill.describing import (
    Described,
    spent,
    warn_of_slips,
)
from rules.systems.skill.rounds import declaring, take_stock
from rules.systems.skill.state import Declaration, may_declare, state, update_state

MAX_TEXT = 500
MAX_TRIGGERS = 10


@dataclass(frozen=True)
class Declared(Event):
    """One declaration, made by one or more actors who are either all hidden or all visible."""

    actors: tuple[Combatant, ...]
    declaration: Declaration
    changed: bool
    again: bool


@dataclass(frozen=True)
class Harmless(Event):
    """A reminder that a declaration with no kind deals no damage. `actor` is None for a group."""

    actor: Combatant | None


def _text(typed: str, what: str) -> str:
    text = names.tidy(typed)
    if len(text) > MAX_TEXT:
        raise RuleError(f"{what} holds at most {MAX_TEXT} characters, and that one has {len(text):,}. Shorten it.")
    return text


def _triggers(typed: str) -> tuple[str, ...]:
    if names.fold(typed) in ("none", "no", "false"):
        return ()
    triggers = tuple(dict.fromkeys(filter(None, map(str.strip, _text(typed, "trigger").split(";")))))
    if len(triggers) > MAX_TRIGGERS:
        raise RuleError(f"A declaration holds at most {MAX_TRIGGERS} triggers. Leave some out.")
    return triggers


def spoken_for(play: Play) -> list[Combatant]:
    """List whom the caller acts for by default: their characters and, for the GM, everyone without a player."""
    caller = play.caller
    return [one for one in play.view.combatants if one.player == caller.id or (caller.gm and one.player is None)]


def _declarers(play: Play, ref: Ref | None) -> list[Combatant]:
    if ref is not None:
        named = [targeting.control(play, one) for one in targeting.find_all(play, ref)]
        if len(named) == 1:
            targeting.played(play, named[0])
        return [one for one in named if one.standing] or named
    mine = [one for one in spoken_for(play) if one.able]
    waiting = [one for one in mine if one.id not in state(play.game).declared and may_declare(play.game, one)]
    if len(waiting or mine) == 1:
        return _declarers(play, (waiting or mine)[0].id)
    if play.caller.gm and (foes := [one for one in play.game.foes if one.standing]):
        groups = [one.group for one in foes if not names.exact(one.group, play.view.combatants)]
        answers: list[tuple[str, Ref]] = [
            (f"Every {group}", group) for group in dict.fromkeys(groups) if groups.count(group) > 1
        ]
        answers += [(one.name, one.id) for one in foes + play.game.party]
        raise play.menu("For whom?", "actor", answers, "Tap a name, or give it with as.")
    return [targeting.actor(play, None, create=True)]


def file(play: Play, filed: Sequence[tuple[Combatant, Declaration]], again: bool = False) -> None:
    """Record declarations and mark their actors Ready. A visible change clears the other side's Ready."""
    now, everyone = state(play.game), play.game.combatants
    alike: dict[tuple[Declaration, bool, bool], list[Combatant]] = {}
    for one, declaration in filed:
        changed = now.declared.get(one.id, declaration) != declaration
        alike.setdefault((declaration, changed, one.hidden), []).append(one)
    changers = {one.side for (_, changed, hidden), some in alike.items() if changed and not hidden for one in some}
    still = [key for key in now.ready if not changers - {everyone[key].side}]
    declared = {one.id: declaration for one, declaration in filed}
    update_state(play, declared={**now.declared, **declared}, ready=tuple(dict.fromkeys([*still, *declared])))
    for (declaration, changed, _), some in alike.items():
        play.tell(Declared(tuple(some), declaration, changed, again))
        warn_of_slips(play, some[0], declaration)


@dataclass(frozen=True, kw_only=True)
class Declare(Described):
    """Declare an action for this round. A changed declaration keeps its triggers, unless `trigger` gives others."""

    tag = "declare"
    command = "/declare"

    text: str = ""
    trigger: str | None = None

    def run(self, play: Play) -> None:
        declaring(play)
        text, filed = _text(self.text, "A declaration"), []
        for one in _declarers(play, self.actor):
            if play.game.is_surprised(one.side):
                raise RuleError(f"{one.name} is surprised, and cannot declare in round 1. Wait for round 2.")
            before = state(play.game).declared.get(one.id)
            triggers = _triggers(self.trigger) if self.trigger is not None else before.triggers if before else ()
            declaration = replace(self.read(play, one, "other"), text=text, triggers=triggers)
            if not text and declaration.kind != "attack":
                raise RuleError("Say what you do in text.")
            filed.append((one, declaration))
        file(play, filed)
        self._advise(play, *filed[0], alone=len(filed) == 1)
        take_stock(play)

    def _advise(self, play: Play, one: Combatant, declaration: Declaration, alone: bool) -> None:
        aside = Audience.GM if one.foe else Audience.TABLE
        if not one.standing:
            play.warn(f"{one.name} is {'away' if one.away else 'down'}, and loses this unless back in time.", one)
        if spent(one, declaration.power):
            play.tell(Note(f"{one.name} has already spent {declaration.power.name or 'that'}.", "warning"), aside)
        if one.hidden:
            play.warn(f"Whatever it does, {one.name} comes out of hiding when this resolves.", one)
        if self.kind is None and declaration.kind == "other":
            play.tell(Harmless(one if alone else None), aside)


@dataclass(frozen=True, kw_only=True)
class MakeAttack(Action):
    """Turn a declaration of kind `other` into an attack, keeping its text."""

    tag = "declare.attack"
    command = "/declare"
    system = "skill"

    actor: int
    target: Ref | None = None

    def run(self, play: Play) -> None:
        old = declaring(play).declared.get(targeting.actor(play, self.actor).id)
        if old is None or old.kind != "other":
            raise RuleError("That declaration has been changed since. /declare changes it again.")
        Declare(
            text=old.text,
            kind="attack",
            stat=old.stat,
            vs=old.vs,
            traits=old.traits,
            bonus=old.bonus,
            actor=self.actor,
            target=self.target,
        ).run(play)

    def consumes(self, game: Game, system: System) -> object:
        return system.turn_key(game)
