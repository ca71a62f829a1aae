"""The options that several commands share."""

from typing import Annotated

from bot.commands import suggest
from bot.commands.slash import Option
from bot.commands.suggest import one, several
from rules.actions.showing import SHOWS
from rules.core.narration import MAX_SAY
from rules.dnd4e.stats import FOE_ROLES, RANKS

Target = Annotated[str | None, Option("Whom; by default your last target, or the only enemy", several(suggest.targets))]
PowerName = Annotated[str | None, Option("A saved power; by default your usual attack", one(suggest.powers))]
Damage = Annotated[str | None, Option("Damage dice, such as d8+2 or 2d6 fire")]
Traits = Annotated[str | None, Option("Such as daily, ranged, fire", several(suggest.traits))]
Bonus = Annotated[int | None, Option("Added to the roll")]
As = Annotated[
    str | None, Option("Who acts; by default your character. A GM may name a group", one(suggest.controlled_or_groups))
]
Rolled = Annotated[str | None, Option("Faces you rolled by hand, in order, such as 10 4 8 2")]
Say = Annotated[str | None, Option(f"Shown as the words of whoever acts: up to {MAX_SAY:,} characters")]
Show = Annotated[str | None, Option("Who sees it. gm is you and the GM; blind is the GM alone", choices=SHOWS)]
Public = Annotated[bool, Option("Show the roll to the table at once")]


HitPoints = Annotated[int | None, Option("Maximum hit points")]
Level = Annotated[int | None, Option("Level, 1 to 40")]
Stats = Annotated[
    str | None, Option("Such as stealth +5, resist 5 fire; /help stats lists them", several(suggest.stats))
]
Portrait = Annotated[str | None, Option("An https link to a picture; none removes it")]
NoteText = Annotated[str | None, Option("Such as Stench: -2 to attacks nearby. Stench: none removes that note")]
Rename = Annotated[str | None, Option("A new name")]
CharacterRole = Annotated[str | None, Option("Such as healer or tank, in a system that has roles", one(suggest.roles))]
Role = Annotated[str | None, Option("The foe's role", choices=FOE_ROLES)]
Rank = Annotated[str | None, Option("The foe's rank", choices=RANKS)]
HpDice = Annotated[str | None, Option("Instead of hp: dice that each of them rolls for hit points, such as 2d8+2")]
