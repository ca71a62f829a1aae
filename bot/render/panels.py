"""The requests that open a panel or a form. They are declared here so that any reply can have a button for one."""

from dataclasses import dataclass

from rules.core.action import Request, next_action_of
from rules.core.game import Game
from rules.core.system import System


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
