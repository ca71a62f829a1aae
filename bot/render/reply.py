"""What a front end is given to show."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import singledispatch
from typing import Literal, NamedTuple

from rules.core.action import Request
from rules.core.events import Event
from rules.core.view import View

Style = Literal["headline", "text", "step", "status", "warning", "hint"]
_RUN_ON = 60


class Line(NamedTuple):
    """Plain text. A `step` starts with its own number. `keep` lines stay when a message is cut short."""

    text: str
    style: Style = "text"
    ping: int | None = None
    keep: bool = False


class Button(NamedTuple):
    """The service fills in `id`."""

    label: str
    request: Request
    tone: Literal["main", "plain", "danger"] = "plain"
    id: str = ""


class File(NamedTuple):
    name: str
    data: bytes
    alt: str = ""


class CardMark(NamedTuple):
    """Says that a message is a card: one that stays in place and changes as people press its buttons."""

    id: int
    state: Literal["opened", "changed", "closed"]


Piece = Line | Button | File | CardMark
Pieces = Iterator[Piece]


@dataclass
class Message:
    lines: list[Line] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    card: CardMark | None = None

    @classmethod
    def of(cls, pieces: Iterable[Piece]) -> "Message":
        message = cls()
        message.add(pieces)
        return message

    def __bool__(self) -> bool:
        return bool(self.lines or self.files)

    def add(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            if isinstance(piece, Button):
                if all(piece.request != old.request for old in self.buttons):
                    self.buttons.append(piece)
            elif isinstance(piece, File):
                self.files.append(piece)
            elif isinstance(piece, CardMark):
                self.card = piece
            elif self._runs_on(piece):
                last = self.lines[-1]
                self.lines[-1] = Line(f"{last.text} {piece.text}", "status", piece.ping, last.keep or piece.keep)
            else:
                self.lines.append(piece)

    def _runs_on(self, line: Line) -> bool:
        """Short news shares a line: `Imp 1 is down. Bryn is next.`"""
        if not self.lines or line.style != "status":
            return False
        last = self.lines[-1]
        return last.style == "status" and last.ping is None and len(last.text) + len(line.text) < _RUN_ON


@dataclass
class Reply:
    """Either message may be empty."""

    public: Message = field(default_factory=Message)
    private: Message = field(default_factory=Message)
    hide_options: bool = False  # answer privately, and post the public part apart from the command
    game: int = 0
    board: Literal["", "changed", "this"] = ""  # "this": the public message is the board from now on
    cards: list[Message] = field(default_factory=list)  # those that an undo changed, as they now stand
    to_gm: bool = False
    dead_board: tuple[int, int] | None = None  # the channel and message of a deleted game's board


def private(*pieces: Piece) -> Reply:
    return Reply(private=Message.of(pieces))


def public(*pieces: Piece) -> Reply:
    return Reply(public=Message.of(pieces))


@singledispatch
def describe(event: Event, view: View) -> Pieces:
    """An event as this viewer may read it. Each renderer registers the events it knows."""
    raise NotImplementedError(f"nothing describes {type(event).__name__}")
