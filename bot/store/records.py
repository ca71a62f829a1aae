"""What the store takes and gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rules.core.game import Caller, Game, PastFight
from rules.core.library import Foe, Library
from rules.dice import Die

UNDO_DEPTH = 50

Lines = tuple[tuple[str, str], ...]  # each line's text and style


@dataclass(frozen=True)
class Gm:
    """One of a game's GMs: a member, or everyone with a role."""

    id: int
    name: str
    role: bool = False
    trial_ends: int = 0  # Unix time; until then they cannot delete or replace what others were playing


# Stands for a list of GMs that cannot be read, so that nobody can claim the game and its secrets.
LOST_GMS = (Gm(0, "unknown"),)


@dataclass(frozen=True)
class Stored:
    """A game as it is saved, with its GMs and counters, which undo leaves alone. Revision 0 has never been saved."""

    id: int
    game: Game
    document: str  # the game as JSON
    gms: tuple[Gm, ...] = ()
    epoch: int = 0  # the interaction that created or imported it: buttons of other epochs are stale
    revision: int = 0
    depth: int = 0  # steps taken and not undone
    log: int = 0  # which of its rows in the journal count; an import changes it
    server: int | None = None
    # Release 0.1.0 gave all the posts of a forum one game. Those with an id up to this go on playing it.
    shared_until: int = 0
    damaged: bool = False  # its document cannot be read, and `game` is an empty one


@dataclass(frozen=True)
class DamageRecord:
    """One attacker's damage to one target, for /luck. `player` is the member who gets the credit."""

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
    kind: Literal["step", "roll", "note"]  # an action that can be undone, a /roll, or anything else
    request: str  # as `encode_request` writes it
    public: Lines = ()
    sealed: Lines = ()  # what Reveal shows
    full: Lines = ()  # what the GM reads, where that is more
    dice: tuple[Die, ...] = ()
    spare: tuple[Die, ...] = ()  # left over by a fix, and there for the next one
    damage: tuple[DamageRecord, ...] = ()
    titles: Titles = Titles()
    imported: bool = False  # it replaced the game with an export that had no log
    for_gm: Literal["", "shared", "blind"] = ""  # the sealed roll is the GM's to reveal; if shared, its roller reads it
    ended: PastFight | None = None  # the fight that it ended
    final: bool = False  # it showed what a secret or earlier die came to


# Stands for an entry that cannot be read. It may have been secret, so only the GM is told of it.
DAMAGED_ENTRY = JournalEntry(
    at=0,
    caller=Caller(0, "unknown", gm=True),
    kind="note",
    request="",
    full=(("This entry is damaged, and cannot be read.", "warning"),),
    titles=Titles(gm="an action whose entry is damaged"),
)


@dataclass(frozen=True)
class JournalRow:
    """An entry in its place in the journal. Between fights, `fight` is the coming one."""

    revision: int
    interaction: int
    fight: int
    entry: JournalEntry
    sealed: bool = False  # it has a secret roll that is not yet revealed
    undone: bool = False


class ImportedRow(NamedTuple):
    """A row of an export's log, with its entry as it is stored."""

    fight: int
    sealed: bool
    undone: bool
    entry: str


@dataclass(frozen=True)
class Snapshot:
    """The game before a step; and the remembered foes that followed the step, as they were, for Take back."""

    document: str
    remembered: Mapping[str, Foe | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Asked:
    """A question that waits for a tap. Each choice is a label and the button id behind it."""

    member: int
    text: str
    choices: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Timer:
    """A fight's wait for the present turn, in Unix times. It holds no member's id."""

    since: int
    reminder: int | None = None
    deadline: int | None = None
    passed: tuple[int, ...] = ()  # the combatants who have timed out since anyone took a turn

    @property
    def due(self) -> int | None:
        return self.reminder or self.deadline


@dataclass(frozen=True)
class Change:
    """Everything that one interaction saves, all or nothing."""

    before: Stored
    after: Stored
    row: JournalRow | None = None
    snapshot: Snapshot | None = None  # makes this change a step that can be undone
    library: Library = field(default_factory=Library)  # the entries to save or remove
    undone: tuple[int, ...] = ()  # the revisions of the steps that this takes back
    revealed: int | None = None  # the revision of the secret roll that this reveals
    timer: Timer | None = None  # the fight's new one
    asked: Asked | None = None  # a question to keep until it is answered
    answered: int | None = None  # the revision of the question that this answers
    replaced: bool = False  # by an import: undo and the library start afresh
