"""A combatant's sheet: the numbers that every system reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from rules.core.damage import Damage
from rules.core.names import fold
from rules.core.power import Power


@dataclass(frozen=True)
class SheetNote:
    """Words that are kept for whoever runs the sheet: an aura, a trait, or a power's own text."""

    text: str
    title: str = ""
    matters: bool = True  # it can change a fight, in a way that the bot does not play


@dataclass(frozen=True)
class Sheet:
    """`stats` holds only the numbers that were given; `tags` the stats that have no number."""

    hp: int | None = None
    damage: Damage | None = None
    level: int = 1
    role: str | None = None
    rank: str = "normal"
    stats: Mapping[str, int] = field(default_factory=dict)
    tags: tuple[str, ...] = ()
    powers: tuple[Power, ...] = ()
    hp_dice: str | None = None  # each foe that comes in rolls these for its `hp`
    portrait: str | None = None  # an https link
    notes: tuple[SheetNote, ...] = ()
    default: str | None = None  # the attack chosen as the default, by name; a basic attack's is empty

    @property
    def attacks(self) -> list[Power]:
        """The powers that deal damage, as the turn's action."""
        return [power for power in self.powers if power.deed == "attack" and power.action == "standard"]

    @property
    def possible_defaults(self) -> list[Power]:
        """The attacks that spend nothing, and then a basic attack."""
        return [*(power for power in self.attacks if power.spends_nothing), Power()]

    @property
    def default_power(self) -> Power:
        """The one that was chosen, while it can be the default, or else the first that can."""
        possible = self.possible_defaults
        return next((power for power in possible if power.name == self.default), possible[0])

    @property
    def unfinished(self) -> list[Power]:
        """The powers that would change nothing, but for those whose note says that they are not meant to."""
        peaceful = {fold(note.title) for note in self.notes if not note.matters}
        return [power for power in self.powers if power.unfinished and fold(power.name) not in peaceful]

    @property
    def numbers(self) -> dict[str, int]:
        """What its damage can add by name."""
        return {"level": self.level, **self.stats}

    def unhidden(self) -> "Sheet":
        return replace(self, tags=tuple(tag for tag in self.tags if tag != "hidden"))
