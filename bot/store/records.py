"""What the store takes and gives back."""

from dataclasses import dataclass, field
from typing import Literal

from rules.core.game import Caller, Game
from rules.core.play import Bestiary
from rules.dice import Die

UNDO_DEPTH = 50

Lines = tuple[tuple[str, str], ...]  # each line's text and style


@dataclass(frozen=True)
class Gm:
    """A member or a role."""

    id: int
    name: str
    role: bool = False


@dataclass(frozen=True)
class Stored:
    """A game with what undo does not touch. Revision 0 has never been saved."""

    id: int
    game: Game
    document: str
    gms: tuple[Gm, ...] = ()
    epoch: int = 0  # the interaction that created or imported it: older buttons are not its own
    revision: int = 0
    depth: int = 0  # steps taken and not undone


@dataclass(frozen=True)
class DamageRecord:
    """One attack's damage, and the member whose it was."""

    player: int
    attacker: str
    points: int
    unit: str
    crits: int = 0
    audience: Literal["table", "gm"] = "table"  # who saw the attack


@dataclass(frozen=True)
class Titles:
    """What to call a journal entry, in one line for each audience. Empty for an audience that was told nothing."""

    table: str = ""
    revealed: str = ""  # for the table, once a secret roll is revealed
    gm: str = ""


@dataclass(frozen=True)
class JournalEntry:
    """What one interaction did."""

    at: int  # Unix time
    caller: Caller
    kind: Literal["step", "roll", "note"]
    request: str
    public: Lines = ()
    sealed: Lines = ()  # what Reveal shows
    full: Lines = ()  # what the GM reads, where that is more
    dice: tuple[Die, ...] = ()
    spare: tuple[Die, ...] = ()  # left over by a fix, and there for the next one
    feats: tuple[DamageRecord, ...] = ()
    titles: Titles = Titles()
    imported: bool = False  # it replaced the game with one from a file


@dataclass(frozen=True)
class JournalRow:
    """An entry in its place in the journal. Between fights, `fight` is the coming one."""

    revision: int
    interaction: int
    fight: int
    entry: JournalEntry
    sealed: bool = False
    undone: bool = False


@dataclass(frozen=True)
class Snapshot:
    """The game before a step, and the remembered foes that the step overwrote."""

    document: str
    remembered: Bestiary = field(default_factory=dict)


@dataclass(frozen=True)
class Asked:
    """A question that waits for a tap. Each choice is a label and the button id behind it."""

    member: int
    text: str
    choices: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Change:
    """Everything that one interaction saves, all or nothing."""

    before: Stored
    after: Stored
    row: JournalRow | None = None
    snapshot: Snapshot | None = None
    remembered: Bestiary = field(default_factory=dict)
    undone: int | None = None
    revealed: int | None = None
    asked: Asked | None = None
    answered: int | None = None
    replaced: bool = False  # by an import: undo and the remembered foes start afresh
