"""What a front end is given to show."""

import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import singledispatch
from typing import Literal, NamedTuple

from rules.core.action import Request
from rules.core.events import Event
from rules.core.game import Combatant, Game
from rules.core.names import counted
from rules.core.view import View

_RUN_ON = 60
MOST_OPTIONS = 25  # in a menu
MOST_IN_FIELD = 4000  # characters, in a form's long field


Style = Literal["headline", "heading", "text", "step", "dice", "status", "warning", "hint"]
Symbol = Literal["crit", "chain", "miss", "healing", "bloodied", "down", "success", "failure"]
Look = Literal["cards", "plain"]
SectionKind = Literal["result", "working", "consequences", "turn"]
_USUAL_SECTION: dict[Style, SectionKind] = {
    "headline": "result",
    "heading": "working",
    "text": "working",
    "step": "working",
    "dice": "working",
    "status": "consequences",
    "warning": "consequences",
}


class Accent(Enum):
    """What a message's colour stands for. The first that a message is given holds."""

    NEUTRAL = auto()
    CRIT = auto()
    MISS = auto()
    HEALING = auto()
    PARTY = auto()  # the party's turn or deed
    FOES = auto()


class Bar(NamedTuple):
    """Health to draw. It is given only to a viewer who may know both numbers."""

    left: float
    maximum: int
    boxes: bool = False  # the numbers count hit boxes, and `left` may end in part of one

    def filled(self, cells: int) -> int:
        """How many cells to fill: all only at full health, and none only with nothing left."""
        if not 0 < self.left < self.maximum:
            return cells if self.left > 0 else 0
        return min(max(round(cells * self.left / self.maximum), 1), cells - 1)


class Fact(ABC):
    """What a line says, as data, where it may be said together with an earlier line."""

    @abstractmethod
    def fold(self, line: "Line", written: "list[Line]") -> None:
        """Add the line to those written, or join it to one of them."""


class Line(NamedTuple):
    """Plain text, whole as it is. A card adds its `symbol` and `bar`, and may part it into `short` and `small`.

    A `heading` starts a list, a `step` starts with its own number, and `dice` are in small type. `keep` lines stay when
    a message is cut short.
    """

    text: str
    style: Style = "text"
    ping: int | None = None
    keep: bool = False
    section: SectionKind | None = None  # by default the usual one for its style; a hint stays with the line before
    symbol: Symbol | None = None
    bar: Bar | None = None
    short: str = ""  # in place of the text, beside the bar
    small: str = ""  # the rest of the text, in small type beneath
    figure: str = ""  # how `short` ends, which stays by the bar
    stress: str = ""  # how the text ends, which a card makes stand out: `35 damage`
    fact: Fact | None = None
    when: int | None = None  # a Unix time that ends the sentence, as in `3 hours ago`
    link: tuple[int, int] | None = None  # a server and a channel, to which the text leads

    @property
    def worded(self) -> str:
        """The text with its time in words, for wherever Discord does not draw that."""
        return self.text if self.when is None else f"{self.text} {_relative(self.when - time.time())}"


def _relative(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if count := int(abs(seconds) // length):
            return f"in {counted(count, unit)}" if seconds > 0 else f"{counted(count, unit)} ago"
    return "just now"


class Folded(NamedTuple):
    """A line that its fact adds to a message."""

    line: Line
    fact: Fact


class Section(NamedTuple):
    """Neighbouring lines that play one part: what happened, its dice, what it led to, or whose turn is next."""

    kind: SectionKind
    lines: list[Line]


class Button(NamedTuple):
    """A button that sends `request` when pressed. The service fills in `id`, as it does for menus and forms."""

    label: str
    request: Request
    tone: Literal["main", "plain", "danger"] = "plain"
    id: str = ""
    about: str = ""  # what it will do, where the label does not say: `Greataxe at Ogre`
    aside: bool = False  # drawn apart from the others, so that nobody taps it by mistake
    # A phone has room for three under a reply. The rest are in the turn panel, and perhaps on the board too.
    tucked: Literal["", "board", "panel"] = ""


class MenuOption(NamedTuple):
    label: str
    value: str
    about: str = ""
    chosen: bool = False


class Menu(NamedTuple):
    """A list to choose from. A choice sends `request`, with what each menu of the message shows as its inputs."""

    key: str
    label: str
    options: tuple[MenuOption, ...]
    request: Request
    most: int = 1
    id: str = ""


class Field(NamedTuple):
    """One input of a form: text, or else one or more of its `options`."""

    key: str
    label: str
    value: str = ""
    example: str = ""
    required: bool = False
    long: bool = False
    options: tuple[MenuOption, ...] = ()
    most: int = 1


class Form(NamedTuple):
    """Up to five fields. Submitting it sends `request`, with the fields as its inputs."""

    title: str
    fields: tuple[Field, ...]
    request: Request
    id: str = ""


class File(NamedTuple):
    name: str
    data: bytes
    alt: str = ""


class CardMark(NamedTuple):
    """Says that a message is a card: one that stays in place and changes as people press its buttons."""

    id: int
    state: Literal["opened", "changed", "closed"]


class Title(NamedTuple):
    """What /undo calls a message's action, where its headline would mislead. It is not drawn."""

    text: str


class Portrait(NamedTuple):
    """Whom a message is about. With no `link`, a front end may show the avatar of their `player`."""

    name: str
    link: str | None
    player: int | None


Piece = Line | Folded | Button | Menu | File | CardMark | Accent | Title | Portrait
Pieces = Iterator[Piece]


@dataclass
class Message:
    """What one message shows. A front end lays out its `sections`, `menus` and `buttons`, or prints its `lines`."""

    written: list[Line] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    card: CardMark | None = None
    menus: list[Menu] = field(default_factory=list)
    look: Look = "plain"  # the service fills it in
    accent: Accent = Accent.NEUTRAL
    title: str = ""
    portraits: list[Portrait] = field(default_factory=list)  # a card shows one only if it is alone

    @classmethod
    def of(cls, pieces: Iterable[Piece]) -> "Message":
        message = cls()
        message.add(pieces)
        return message

    def __bool__(self) -> bool:
        return bool(self.written or self.files)

    @property
    def in_reach(self) -> list[Button]:
        """The buttons that are not tucked away. A terminal has room for the others too."""
        return [button for button in self.buttons if not button.tucked]

    def add(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            if isinstance(piece, Button):
                if all(piece.request != old.request for old in self.buttons):
                    self.buttons.append(piece)
            elif isinstance(piece, Menu):
                self.menus.append(piece)
            elif isinstance(piece, File):
                self.files.append(piece)
            elif isinstance(piece, CardMark):
                self.card = piece
            elif isinstance(piece, Title):
                self.title = piece.text
            elif isinstance(piece, Portrait):
                if piece not in self.portraits:
                    self.portraits.append(piece)
            elif isinstance(piece, Folded):
                piece.fact.fold(piece.line._replace(fact=piece.fact), self.written)
            elif isinstance(piece, Accent):
                self.accent = piece if self.accent is Accent.NEUTRAL else self.accent
            else:
                self.written.append(piece)

    @property
    def sections(self) -> list[Section]:
        sections: list[Section] = []
        for line in self.written:
            last = sections[-1].kind if sections else None
            kind = line.section or _USUAL_SECTION.get(line.style) or last or "working"
            if kind != last:
                sections.append(Section(kind, []))
            sections[-1].lines.append(line)
        return sections

    @property
    def lines(self) -> list[Line]:
        """Return the lines, with short status lines joined: `Imp 1 is down. Bryn is next.`"""
        lines: list[Line] = []
        for line in self.written:
            last = lines[-1] if lines else None
            news = last is not None and last.style == line.style == "status" and last.ping is None
            if last and news and len(last.text) + len(line.text) < _RUN_ON:
                lines[-1] = Line(f"{last.text} {line.text}", "status", line.ping, last.keep or line.keep)
            else:
                lines.append(line)
        return lines


@dataclass
class Reply:
    """A public message and a private one, either of which may be empty."""

    public: Message = field(default_factory=Message)
    private: Message = field(default_factory=Message)
    hide_options: bool = False  # answer privately, and post the public part apart from the command
    game: int = 0
    scene_channel: int = 0  # of the scene that it is about
    board: Literal["", "changed", "this"] = ""  # "this": the public message is the board from now on
    cards: list[Message] = field(default_factory=list)  # other cards that it changed, as they now stand
    to_gm: bool = False
    dead_boards: list[tuple[int, int]] = field(default_factory=list)  # to take down: each one's channel and message
    # For a press on a private panel: the private message takes its place. "closed" says that it has done its job.
    panel: Literal["", "redrawn", "closed"] = ""
    form: Form | None = None  # where it cannot be shown, the private message offers a button that opens it
    elsewhere: "Reply | None" = None  # what another scene is to be told
    watching: frozenset[int] = frozenset()  # those it pings who are at a live table, and so see it arrive
    tells: int | None = None  # the `step` of a timer whose clocks wait for this reply: see `Service.told`
    # Heavy work for more lines and files of the private message. It is done once the game's lock is let go.
    afterwards: Callable[[], Awaitable[Iterable[Piece]]] | None = None


def turn_line(text: str, ping: int | None = None) -> Line:
    """A line about whose move it is, which stays when a message is cut short."""
    return Line(text, "status", ping, keep=True, section="turn")


def portrait(view: View, one: Combatant) -> Pieces:
    """Their picture, if this viewer sees them. A companion does not look like its player."""
    if view.sees(one):
        yield Portrait(one.name, one.sheet.portrait, None if one.companion else one.player)


def with_dice(text: str, dice: str, symbol: Symbol | None = None, stress: str = "") -> Line:
    """A result with its dice in brackets, which a card puts beneath it."""
    return Line(f"{text} ({dice})", symbol=symbol, short=text, small=dice, stress=stress)


def private(*pieces: Piece) -> Reply:
    return Reply(private=Message.of(pieces))


def public(*pieces: Piece) -> Reply:
    return Reply(public=Message.of(pieces))


# Each yields the cards of one kind that have changed, as they now stand. It is given the game as it was.
CHANGED_CARDS: list[Callable[[View, Game], Iterator[Message]]] = []


@singledispatch
def describe(event: Event, view: View) -> Pieces:
    """An event as this viewer may read it. Each cog registers the events it knows."""
    raise NotImplementedError(f"nothing describes {type(event).__name__}")
