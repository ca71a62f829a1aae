"""What the store takes and gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from rules.core.game import HOME, Caller, Game, PastFight
from rules.core.library import Foe, Library, Lookup
from rules.core.scenes import in_scene
from rules.dice import Die

UNDO_DEPTH = 50
RETRY, _LONGEST_RETRY = 60, 3600  # seconds until a timer's message is sent again; each wait is twice the last

Lines = tuple[tuple[str, str], ...]  # each line's text and style


def slots(scene: int) -> range:
    """A scene's own slots among its game's snapshots."""
    return range(scene * UNDO_DEPTH, (scene + 1) * UNDO_DEPTH)


@dataclass(frozen=True)
class Gm:
    """One of a game's GMs: a member, or everyone with a role."""

    id: int
    name: str
    role: bool = False
    trial_ends: int = 0  # Unix time; until then they cannot delete or replace what others were playing


# Stands for a list of GMs that cannot be read, so that nobody can claim the game and its secrets.
LOST_GMS = (Gm(0, "unknown"),)


# How a channel belongs to another's game: as a window on its first scene, by /game link; as a scene; as a thread that
# is part of its channel's fight; or as a forum, each of whose posts is a scene.
LinkKind = Literal["link", "scene", "thread", "forum"]


class Link(NamedTuple):
    """A channel's place in a game. With no `kind`, it is to lose that."""

    game: int
    channel: int
    kind: LinkKind | None


class SceneKey(NamedTuple):
    """A scene, by its game and its own channel. For a game's first scene the two are the same."""

    game: int
    channel: int


@dataclass(frozen=True)
class Stored:
    """A game as it is saved, with its GMs and counters, which undo leaves alone. Revision 0 has never been saved."""

    id: int
    game: Game  # the whole of it
    document: str  # its own row's JSON, which is all of a game with no scenes
    gms: tuple[Gm, ...] = ()
    epoch: int = 0  # the interaction that created or imported it: buttons of other epochs are stale
    revision: int = 0
    depth: int = 0  # steps taken and not undone, in its first scene
    depths: Mapping[int, int] = field(default_factory=dict)  # the same, in each of the others
    log: int = 0  # which of its rows in the journal count; an import changes it
    server: int | None = None
    # Release 0.1.0 gave all the posts of a forum one game. Those with an id up to this go on playing it.
    shared_until: int = 0
    damaged: bool = False  # its document cannot be read, and `game` is an empty one
    scene: int = HOME  # the one that `here` is
    # What steps have read of the library. Revisions share it until the library changes, or the game is loaded anew.
    recalled: dict[tuple[Lookup, ...], Library] = field(default_factory=dict, compare=False, repr=False)

    def at(self, scene: int) -> "Stored":
        return self if scene == self.scene else replace(self, scene=scene)

    @cached_property
    def here(self) -> Game:
        """The game as it is played in the scene."""
        return in_scene(self.game, self.scene)

    @property
    def channel(self) -> int:
        """The scene's own channel, or 0 if it has none."""
        if self.scene == HOME:
            return self.id
        return self.game.scenes[self.scene].channel if self.scene in self.game.scenes else 0

    @property
    def key(self) -> SceneKey:
        return SceneKey(self.id, self.channel)

    @property
    def steps(self) -> int:
        """The scene's depth."""
        return self.depths.get(self.scene, 0) if self.scene else self.depth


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
    thread: int | None = None  # where it was played, if that may yet become a scene
    private: bool = False  # that thread is, so only those who can open it read this

    @property
    def private_to(self) -> int | None:
        """The private thread that it was played in, if that was no scene and no part of its channel's fight."""
        return self.thread if self.private else None

    def is_kept_from(self, channel: int) -> bool:
        """Whether it was played in a private thread other than this channel."""
        return self.private_to not in (None, channel)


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
    scene: int = HOME


class ImportedRow(NamedTuple):
    """A row of an export's log, with its entry as it is stored."""

    fight: int
    sealed: bool
    undone: bool
    entry: str
    scene: int = HOME


@dataclass(frozen=True)
class Snapshot:
    """The game before a step; and the remembered foes that followed the step, as they were, for Take back.

    A game with scenes needs the game `after` it too. Both may then hold only what the step touched: see `Step`.
    """

    document: str
    remembered: Mapping[str, Foe | None] = field(default_factory=dict)
    after: str = ""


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
    # Until a message is known to have told those awaited, the clocks stand at the time when that was last tried.
    untold: int | None = None
    tries: int = 0  # since the first
    step: int = 0  # the revision whose reply tells them, if any does
    stopped: bool = False  # the bot could not post in the scene, and has not since

    @property
    def due(self) -> int | None:
        if self.untold is not None:
            return self.untold + min(RETRY << self.tries, _LONGEST_RETRY)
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
    timers: Mapping[int, Timer] = field(default_factory=dict)  # the new ones, by their scenes
    links: tuple[Link, ...] = ()
    asked: Asked | None = None  # a question to keep until it is answered
    answered: int | None = None  # the revision of the question that this answers
    replaced: bool = False  # by an import: undo and the library start afresh

    @property
    def first_scene(self) -> bool:
        """Whether the game goes on, and has scenes for the first time."""
        return bool(self.after.game.scenes) and not (self.before.game.scenes or self.afresh)

    @property
    def afresh(self) -> bool:
        """Whether the game is not built on the one before, so that none of its stored parts can stay."""
        return self.replaced or (self.before.damaged and not self.after.damaged)
