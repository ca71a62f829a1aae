"""Facts that are said once, however many events report them."""

from dataclasses import dataclass, replace

from bot.replies.presenter import Presenter
from bot.replies.reply import Button, Fact, Folded, Line, Pieces, describe
from rules.actions.game import TurnOn
from rules.core.events import Note
from rules.core.names import listed
from rules.core.view import View


@dataclass(frozen=True)
class Standing(Fact):
    """How some stand, in a word. Those who stand alike share a line: `Imp 1 and Imp 2 are down.`"""

    names: tuple[str, ...]
    condition: str
    only: bool = True  # the line says nothing else

    def fold(self, line: Line, written: list[Line]) -> None:
        for place in reversed(range(len(written))):
            earlier = written[place].fact
            if written[place].style != "status" or written[place].section == "turn":
                break
            if not isinstance(earlier, Standing):
                continue
            alike = self.only and earlier.condition == self.condition
            if self.names[0] in earlier.names:
                if alike:
                    return
                break
            if alike and earlier.only:
                both = replace(earlier, names=earlier.names + self.names)
                written[place] = line._replace(text=f"{listed(both.names)} are {self.condition}.", fact=both)
                return
        written.append(line)


@dataclass(frozen=True)
class Volley(Fact):
    """One of a power's several attacks. They share a headline, with their total, and each has its `part` beneath."""

    attacker: str
    part: Line
    points: int
    unit: str
    look: Presenter
    count: int = 1

    def fold(self, line: Line, written: list[Line]) -> None:
        place = max((place for place, one in enumerate(written) if one.style == "headline"), default=None)
        earlier = None if place is None else written[place].fact
        if place is None or not isinstance(earlier, Volley) or earlier.attacker != self.attacker:
            written.append(line)
            return
        both = replace(earlier, points=earlier.points + self.points, count=earlier.count + 1)
        times = "twice" if both.count == 2 else f"{both.count} times"
        total = self.look.amount(both.points, self.unit)
        written[place] = Line(f"{self.attacker} attacks {times}: {total}", "headline", stress=total, fact=both)
        if earlier.count == 1:
            written.insert(place + 1, earlier.part)
        written.append(self.part)


@dataclass(frozen=True)
class Summary(Fact):
    """The headline of a fight's summary."""

    def fold(self, line: Line, written: list[Line]) -> None:
        written.append(line)


@dataclass(frozen=True)
class News(Fact):
    """A sentence of news. After a fight's summary such sentences matter little, and run on in small type."""

    def fold(self, line: Line, written: list[Line]) -> None:
        if not any(isinstance(one.fact, Summary) for one in written):
            written.append(line)
        elif written[-1].fact == self:
            written[-1] = written[-1]._replace(text=f"{written[-1].text} {line.text}")
        else:
            written.append(line._replace(style="hint"))


@describe.register
def _note(event: Note, view: View) -> Pieces:
    text = event.text
    if event.names and not text.startswith(tuple(one.name for one in event.names)):  # a name keeps its spelling
        text = text[0].upper() + text[1:]
    line = Line(text, event.tone)
    yield Folded(line, News()) if event.tone == "status" else line
    if event.switch:
        yield Button(f"GM: turn on {event.switch}", TurnOn(name=event.switch), aside=True)
