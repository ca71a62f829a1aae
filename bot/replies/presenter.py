"""What each system draws in its own way."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from bot.replies.phrases import damage_and_traits, glossary
from bot.replies.reply import Bar, Button, Line, Pieces, Style, Symbol
from rules.core.game import Combatant, Game
from rules.core.health import HIT_POINTS, Health
from rules.core.power import Power
from rules.core.view import View
from rules.systems import system_of


class Presenter(ABC):
    """Draws one system's health, board and buttons. The defaults suit rolling to hit and counting hit points."""

    sheet_stats: tuple[str, ...] = ()  # shown on a sheet even as defaults
    # What the forms ask for besides the name and the stats: three at most for a character, and two for foes.
    character_fields: tuple[str, ...] = ("hp", "damage", "level")
    foe_fields: tuple[str, ...] = ("hp", "damage")
    stated_settings: tuple[str, ...] = ()  # those that `rules` puts in its own words
    rules_forms: ClassVar[Mapping[str, Button]] = {}  # by setting, for those that have a form of their own
    rolls_to_hit = True  # if so, /odds leads with the chance to hit
    declares_ahead = False  # if so, an extra action was declared along with the power that gives it

    def nouns(self, unit: str) -> tuple[str, str]:
        """Return the singular and plural of what an attack deals."""
        return "damage", "damage"

    def health_nouns(self, unit: str) -> tuple[str, str]:
        """The same for what a heal gives."""
        return ("HP", "HP") if unit == HIT_POINTS else self.nouns(unit)

    def examples(self, unit: str) -> tuple[str, str]:
        """What the GM's forms suggest for damage and for healing, in this unit of health."""
        return "7, or 2d6 fire", "7, 2d6+2 or 5 temp"

    def attack(self, power: Power) -> list[str]:
        """The parts of a power that bear on an attack's odds."""
        return [*damage_and_traits(power), f"{power.bonus:+} to hit" if power.bonus else ""]

    def odds_hints(self, game: Game, powers: Sequence[Power]) -> Iterator[str]:
        """Anything more to say about the odds of these attacks."""
        yield from ()

    def taught(self, game: Game) -> dict[str, str]:
        """Words for the system's help page that follow from the game's settings, by the name that the page gives."""
        return {}

    def rules(self, game: Game) -> Pieces:
        """The system's part of /rules show, which lists any other changed settings by itself."""
        yield from ()

    def amount(self, points: int, unit: str) -> str:
        """Points dealt: `35 damage`."""
        return f"{points} damage"

    def quantity(self, points: int, unit: str) -> str:
        """Points healed or held: `7 HP`."""
        return f"{points} HP"

    def gauge(self, health: Health) -> str:
        """Health in full: `30/40`."""
        if health.maximum is None:
            text = f"{health.lost} damage taken" if health.lost else "unhurt"
        else:
            text = f"{health.left}/{health.maximum}"
        return f"{text} +{health.temporary} temp" if health.temporary else text

    def shows_gauge(self, view: View, combatant: Combatant) -> bool:
        return system_of(view.game).shows_health(view, combatant)

    def health(self, view: View, combatant: Combatant) -> str:
        """Health as this viewer may know it."""
        health = combatant.health
        if health.dead or not self.shows_gauge(view, combatant):
            return health.condition
        return f"{self.gauge(health)}, {health.condition}" if health.bloodied else self.gauge(health)

    def bar(self, view: View, combatant: Combatant) -> Bar | None:
        """Health as a bar, if this viewer sees its numbers."""
        health = combatant.health
        if health.maximum is None or not self.shows_gauge(view, combatant):
            return None
        return Bar(max(health.maximum - health.lost, 0), health.maximum)

    def figures(self, health: Health) -> str:
        """Health as it is written beside a bar."""
        return self.gauge(health)

    def health_line(self, view: View, one: Combatant, before: str, after: str = "", style: Style = "text") -> Line:
        """A line with someone's health between two texts, and its bar, or else a symbol for their condition."""
        health, bar = one.health, None if one.health.dead else self.bar(view, one)
        symbol: Symbol | None = "down" if health.down else "bloodied" if health.bloodied and not bar else None
        figure = f"{self.figures(health) if bar else self.health(view, one)}{after.removesuffix('.')}"
        text = f"{before}{self.health(view, one)}{after}"
        return Line(text, style, symbol=symbol, bar=bar, short=before + figure, figure=figure)

    def defaults(self, view: View, combatant: Combatant) -> list[str]:
        """The numbers in use that the sheet does not give."""
        sheet = combatant.sheet
        words = (glossary(view).stats.word(name) for name in self.sheet_stats if name not in sheet.stats)
        return [f"{word.write(word.of(sheet))} {word.purpose}".strip() for word in words]

    def sheet(self, view: View, combatant: Combatant) -> Iterator[Line]:
        """Anything more that the system shows on a sheet."""
        yield from ()

    def foes_turn(self, view: View) -> bool:
        """Whether the fight waits for the foes alone."""
        return False

    @abstractmethod
    def turn(self, view: View) -> str:
        """Where the fight stands, for the board's headline: `Bryn's turn`."""

    @abstractmethod
    def board(self, view: View) -> Iterator[Line]:
        """The board below its headline, during a fight."""

    @abstractmethod
    def buttons(self, view: View) -> Iterator[Button]:
        """Yield the buttons for what can be done next, which appear on the board and on the newest reply."""


PRESENTERS: dict[str, Presenter] = {}  # by system; each system's cog adds its own


def presenter(view: View) -> Presenter:
    """The presenter of the game's system."""
    return PRESENTERS[view.game.system]
