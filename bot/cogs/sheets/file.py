"""A character as a file, for another game."""

import re
from dataclasses import dataclass

from bot.commands.forms import dry_play
from bot.files.character import write_character
from bot.replies.reply import File, Line, Reply, private
from bot.service.context import RequestContext, ServiceRequest
from rules.core import names, targeting


@dataclass(frozen=True, kw_only=True)
class CharacterFile(ServiceRequest):
    """Anyone who can see a character's sheet may have it."""

    tag = "char.file"
    command = "/char show"

    who: int

    async def serve(self, context: RequestContext) -> Reply:
        one = targeting.find(dry_play(context), self.who, context.game.characters, "character")
        stem = "-".join(re.findall("[a-z0-9]+", names.fold(one.name))) or "character"  # as a card can name it
        return private(
            Line(f"{one.name}'s sheet, powers, portrait and counters. /char import takes this file in any game."),
            File(f"{stem}.json", write_character(one)),
        )
