"""A plain roll of the dice."""

import re
from dataclasses import dataclass

from rules.actions.showing import audience_of, tell_roll
from rules.core import targeting
from rules.core.action import Action, Record
from rules.core.events import Audience, Event
from rules.core.game import Combatant
from rules.core.names import fold, tidy
from rules.core.play import Play
from rules.dice import Roll, parse
from rules.dice.limits import MAX_LENGTH
from rules.dice.rolling import Expression
from rules.dnd4e.stats import gives, stat, title
from rules.encounter.skills import CHECKS
from rules.errors import RuleError

MAX_LABEL = 200
_WORD = r"[^\W\d_][^\s\d+*/(),;-]*"
_ADDED_NAME = re.compile(rf"(?<=[-+]) ?({_WORD}(?: {_WORD}){{0,2}})")


@dataclass(frozen=True)
class Rolled(Event):
    roller: str
    notation: str
    label: str
    roll: Roll


def _character(play: Play) -> Combatant | None:
    """Whose sheet a roll reads. Never a foe's, since the roll would show its number."""
    default = targeting.own(play)
    if default and not default.foe:
        return default
    return next((one for one in play.game.party if one.player == play.caller.id), None)


def _first_stat(play: Play, text: str, character: Combatant | None) -> tuple[str, int, int] | None:
    """The first stat that is named after a + or a -, and where its name starts and ends."""
    for match in _ADDED_NAME.finditer(text):
        words = match[1].split()
        for typed in (" ".join(words[:length]) for length in range(len(words), 0, -1)):
            name = play.system.glossary.stats.spelled(fold(typed))
            if name in CHECKS or (character and name in character.sheet.stats):
                return name, match.start(1), match.start(1) + len(typed)
    return None


def _read(play: Play, text: str, character: Combatant | None) -> tuple[Expression, list[str]]:
    """The roll, and the stats that it adds. Names are looked up only while it cannot be read, so labels stay labels."""
    used: list[str] = []
    refusal = None
    while True:
        try:
            return parse(text), used
        except RuleError as error:
            refusal = refusal or error  # the first one quotes what was typed
        found = _first_stat(play, text := tidy(text), character) if len(text) <= MAX_LENGTH else None
        if found is None:
            raise refusal
        name, start, end = found
        if character is None:
            raise RuleError(f"You have no character here to read {title(name)} from. Type the number, or use /check.")
        if not gives(character.sheet, name):
            raise RuleError(f"{character.name}'s sheet has no {title(name)}. /char set stats:{name} +2 adds it.")
        number = stat(character.sheet, name)
        used.append(f"{title(name)} {number:+}")
        text = f"{text[:start]}{number}{text[end:]}"


@dataclass(frozen=True, kw_only=True)
class RollDice(Action):
    tag = "roll"
    command = "/roll"
    record = Record.ROLL
    needs_game = False

    expression: str
    label: str | None = None
    secret: bool = False
    show: str | None = None

    def run(self, play: Play) -> None:
        audience = audience_of(play, self.show or ("me" if self.secret else "everyone"))
        if self.secret and audience is Audience.TABLE:
            raise RuleError("A roll cannot be both secret and shown to everyone. Leave out secret or show.")
        character = _character(play)
        expression, stats = _read(play, self.expression, character)
        roller = character.name if character and stats else tidy(play.caller.name)
        if len(self.label or "") > MAX_LABEL:
            raise RuleError(f"A label holds at most {MAX_LABEL} characters. Shorten it.")
        label = ", ".join(filter(None, (*stats, tidy(expression.label), tidy(self.label or ""))))
        rolled = Rolled(roller, expression.text, label, expression.roll(play.dice_of(None), "roll"))
        tell_roll(play, rolled, audience, roller, "")
