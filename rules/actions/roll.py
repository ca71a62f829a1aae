"""A plain roll of the dice."""

from dataclasses import dataclass

from rules.core.action import Action, Record
from rules.core.events import Audience, Event
from rules.core.names import tidy
from rules.core.play import Play
from rules.dice import Roll, parse
from rules.errors import RuleError

MAX_LABEL = 200


@dataclass(frozen=True)
class Rolled(Event):
    roller: str
    notation: str
    label: str
    roll: Roll


@dataclass(frozen=True, kw_only=True)
class RollDice(Action):
    tag = "roll"
    command = "/roll"
    record = Record.ROLL
    needs_game = False

    expression: str
    label: str | None = None
    secret: bool = False

    def run(self, play: Play) -> None:
        expression = parse(self.expression)
        if len(self.label or "") > MAX_LABEL:
            raise RuleError(f"A label holds at most {MAX_LABEL} characters. Shorten it.")
        label = ", ".join(filter(None, (tidy(expression.label), tidy(self.label or ""))))
        rolled = Rolled(tidy(play.caller.name), expression.text, label, expression.roll(play.dice_of(None), "roll"))
        play.tell(rolled, Audience.SEALED if self.secret else Audience.TABLE)
