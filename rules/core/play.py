"""The workspace in which one action is played out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, Any, Literal

from rules.core.action import Action, Choice, Question, Ref
from rules.core.altered import altered
from rules.core.events import Audience, Event, Note
from rules.core.game import Caller, Combatant, Fight, Game
from rules.core.limits import MAX_COMBATANTS
from rules.core.names import fold
from rules.core.sheet import Sheet
from rules.core.view import View
from rules.dice import Dice, Die, faces
from rules.errors import RuleError

if TYPE_CHECKING:
    from rules.core.system import System

# Remembered foes by folded name; None forgets one.
Bestiary = Mapping[str, tuple[str, Sheet] | None]


class Play:
    """`game` is replaced, never changed, so a refusal at any point leaves nothing behind."""

    keeps_records = True  # a forecast does not, and may skip what only tells or tallies

    def __init__(
        self,
        game: Game,
        system: System,
        action: Action,
        caller: Caller,
        random: Random | None,
        reuse: Sequence[Die] = (),
        bestiary: Bestiary | None = None,
    ) -> None:
        self.game, self.system, self.action, self.caller = game, system, action, caller
        self._random, self._reuse = random, reuse
        self.enter(action.rolled)
        self.record = action.record
        self.bestiary = bestiary or {}
        self.remembered: dict[str, tuple[str, Sheet] | None] = {}
        self.told: list[tuple[Event, Audience]] = []
        self.hide_options = False  # the command's own options must not be shown to players

    # Reading

    @property
    def view(self) -> View:
        return View(self.game, self.caller.gm)

    @property
    def fight(self) -> Fight:
        if self.game.fight is None:
            raise RuleError("No fight is on. /fight start begins one.")
        return self.game.fight

    def latest(self, combatant: Combatant) -> Combatant:
        """The combatant as they are now; one who is off the books stays as given."""
        return self.game.combatants.get(combatant.id, combatant)

    # Changing

    def change(self, **changes: Any) -> None:
        self.game = altered(self.game, **changes)

    def change_fight(self, **changes: Any) -> None:
        self.change(fight=altered(self.fight, **changes))

    def update(self, combatant: Combatant, **changes: Any) -> Combatant:
        changed = altered(self.latest(combatant), **changes)
        if changed.id in self.game.combatants:
            self.change(combatants={**self.game.combatants, changed.id: changed})
        return changed

    def new_id(self) -> int:
        self.change(last_id=self.game.last_id + 1)
        return self.game.last_id

    def enlist(self, newcomer: Combatant) -> Combatant:
        """Add a combatant, at full health and under a new id."""
        if len(self.game.combatants) >= MAX_COMBATANTS:
            raise RuleError(f"A game holds at most {MAX_COMBATANTS} combatants. Remove some first.")
        newcomer = replace(newcomer, id=self.new_id(), health=self.system.full_health(self.game, newcomer))
        order = self.game.order if newcomer.foe else (*self.game.order, newcomer.id)
        self.change(combatants={**self.game.combatants, newcomer.id: newcomer}, order=order)
        return newcomer

    def dismiss(self, leaving: Iterable[Combatant]) -> None:
        gone = {one.id for one in leaving}
        self.change(
            combatants={key: one for key, one in self.game.combatants.items() if key not in gone},
            order=tuple(key for key in self.game.order if key not in gone),
            last_played={player: key for player, key in self.game.last_played.items() if key not in gone},
        )

    def remember(self, name: str, sheet: Sheet | None) -> None:
        self.remembered[fold(name)] = None if sheet is None else (name, sheet)

    # Rolling

    def enter(self, rolled: str | None) -> None:
        """Take faces rolled by hand, before any die is used. A fix already has them among its dice."""
        self.dice = Dice(self._random, entered=() if self._reuse else faces(rolled), reuse=self._reuse)

    def dice_of(self, combatant: Combatant | None) -> Dice:
        """The dice, recorded from here on as this combatant's, or the caller's if no player has them."""
        self.dice.player = self.caller.id if combatant is None or combatant.player is None else combatant.player
        self.dice.secret = combatant is not None and combatant.hidden
        return self.dice

    # Telling

    def tell(self, event: Event, audience: Audience = Audience.TABLE) -> None:
        if audience is Audience.TABLE and any(isinstance(v, Combatant) and v.hidden for v in vars(event).values()):
            audience = Audience.GM
        self.told.append((event, audience))

    def say(
        self, text: str, about: Combatant | None = None, tone: Literal["headline", "status", "hint"] = "status"
    ) -> None:
        self.tell(Note(text, tone, about))

    def warn(self, text: str, about: Combatant | None = None) -> None:
        self.tell(Note(text, "warning", about))

    def gm_roll(self, public: bool, foes_numbers: bool = True) -> Audience:
        """The audience for one of the GM's rolls: sealed, unless they say otherwise or there is no GM."""
        self.hide_options = self.hide_options or (self.caller.gm and (foes_numbers or not public))
        return Audience.SEALED if self.caller.gm and not public else Audience.TABLE

    # Asking

    def confirm(self, topic: str, text: str, label: str) -> None:
        """Stop and ask, unless the caller has already said yes."""
        if topic not in self.action.agreed:
            raise Question(text, [Choice(label, replace(self.action, agreed=(*self.action.agreed, topic)))])

    def menu(self, text: str, option: str, answers: Iterable[tuple[str, Ref]], advice: str = "") -> Question:
        """A question whose answers each fill in one option of this action."""
        filled: list[tuple[str, dict[str, Any]]] = [(label, {option: value}) for label, value in answers]
        return Question(text, [Choice(label, replace(self.action, **change)) for label, change in filled], advice)
