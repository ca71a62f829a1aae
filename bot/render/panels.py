"""The requests that open a panel or a form. They are declared here so that any reply can have a button for one."""

from dataclasses import dataclass

from rules.core.action import Ref, Request, Right, next_action_of
from rules.core.game import Game
from rules.powers.system import System

Values = tuple[tuple[str, tuple[str, ...]], ...]  # a form's, by field: its text, or the options chosen


@dataclass(frozen=True, kw_only=True)
class Open(Request):
    """Opens a private panel or a form, and changes nothing. Whoever serves it registers with `open_panel`."""


@dataclass(frozen=True, kw_only=True)
class Aim(Open):
    """The turn panel: a power, its targets, and a button to go."""

    tag = "aim"
    command = "that panel"

    actor: int | None = None
    page: int | None = None  # of long menus; None as the panel first opens

    def consumes(self, game: Game, system: System) -> object:
        return next_action_of(self.actor, game, system)


@dataclass(frozen=True, kw_only=True)
class GmScreen(Open):
    """The GM's panel: the foes' numbers, what is due, and changes by hand."""

    tag = "gm"
    command = "the GM button"
    right = Right.GM

    page: int | None = None  # of long menus; None as the panel first opens


@dataclass(frozen=True, kw_only=True)
class OpenForm(Open):
    """Opens a form. To bring back one that was refused, it waits in a question, with more than a button's id holds."""

    draft: Values = ()  # as the refused form was filled in
    kept: int = 0  # as in `SaveForm`, if the draft is an edit of what that form showed


@dataclass(frozen=True, kw_only=True)
class CharacterForm(OpenForm):
    """A character's sheet: by default the caller's own, or else a new one."""

    tag = "char.form"
    command = "/char edit"

    who: Ref | None = None
    new: bool = False


@dataclass(frozen=True, kw_only=True)
class PowerForm(OpenForm):
    """A new power, or the one at that `place` on its owner's sheet. A foe's is for its whole group."""

    tag = "power.form"
    command = "that form"

    owner: int | None = None
    place: int | None = None
    page: int | None = None  # of the buttons that ask whose

    def consumes(self, game: Game, system: System) -> object:
        """Someone's own button lasts until the next fight starts, so that those of set-up leave the channel."""
        if self.owner is None or self.draft:
            return None
        owner = game.combatants.get(self.owner)
        there = owner.sheet.powers[self.place : self.place + 1] if owner and self.place is not None else ()
        return game.fights, [power.name for power in there]


@dataclass(frozen=True, kw_only=True)
class FoeForm(OpenForm):
    """Foes to bring in. `panel` says that the GM's panel opened it."""

    tag = "foe.form"
    command = "Add foes"
    right = Right.FOUNDER

    panel: bool = False


@dataclass(frozen=True, kw_only=True)
class PasteForm(OpenForm):
    """A 4e stat block to read."""

    tag = "foe.paste"
    command = "/foe paste"
    right = Right.HOST


@dataclass(frozen=True, kw_only=True)
class DeclareForm(OpenForm):
    """What someone does this round, in a system where that is declared."""

    tag = "declare.form"
    command = "that form"

    actor: int | None = None
    group: bool = False  # for all of the actor's kind
    page: int | None = None  # of the buttons that ask for whom

    def consumes(self, game: Game, system: System) -> object:
        return None if self.draft else system.turn_key(game)
