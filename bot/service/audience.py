"""Who is told what about an outcome."""

from dataclasses import dataclass
from typing import cast

from bot.render.phrases import provenance
from bot.render.reply import Line, Message, Style, describe
from bot.store.records import Lines
from rules.core.events import Audience
from rules.core.view import View
from rules.engine import Outcome


@dataclass
class AudienceMessages:
    public: Message
    sealed: Message  # as players will read it once it is revealed
    full: Message  # all of it, as the GM reads it
    private: Message  # for the caller


def tell(outcome: Outcome, to_gm: bool, fixing: bool) -> AudienceMessages:
    players, gm = View(outcome.game, gm=False), View(outcome.game, gm=True)
    own = gm if to_gm else players
    audiences = {audience for _, audience in outcome.told}

    def message(view: View, *hearing: Audience) -> Message:
        return Message.of(piece for event, to in outcome.told if to in hearing for piece in describe(event, view))

    messages = AudienceMessages(
        public=message(players, Audience.TABLE),
        sealed=message(players, Audience.SEALED),
        full=message(gm, Audience.TABLE, Audience.GM, Audience.SEALED),
        private=message(own, Audience.SEALED, Audience.CALLER, *[Audience.GM] * to_gm),
    )
    if to_gm and outcome.hide_options and audiences <= {Audience.TABLE}:
        messages.private = message(gm, Audience.TABLE)
    rolled_in = (
        [(messages.sealed, players), (messages.private, own)] if messages.sealed else [(messages.public, players)]
    )
    for part, view in [*rolled_in, (messages.full, gm)]:
        if part:
            part.add(provenance(view, outcome.dice, outcome.spare, fixing))
    return messages


def to_journal(message: Message) -> Lines:
    return tuple((line.text, line.style) for line in message.lines)


def from_journal(lines: Lines) -> list[Line]:
    return [Line(text, cast(Style, style)) for text, style in lines]
