"""Who is told what of an action's outcome."""

from dataclasses import dataclass, replace
from typing import Literal

from bot.replies.phrases import provenance
from bot.replies.reply import Message, describe
from rules.actions.showing import FOR_THE_GM
from rules.core.events import Audience, Blow
from rules.core.view import View
from rules.engine import Outcome


@dataclass
class AudienceMessages:
    """An outcome, as each audience reads it."""

    public: Message
    sealed: Message  # as players will read it once it is revealed
    full: Message  # all of it, as the GM reads it
    private: Message  # for the caller


def rolled_for_gm(outcome: Outcome) -> Literal["", "shared", "blind"]:
    """Whether the outcome is a roll for the GM to open, and if so whether its roller sees it too."""
    audiences = {audience for _, audience in outcome.told}
    return "blind" if Audience.BLIND in audiences else "shared" if Audience.SHARED in audiences else ""


def messages_for(outcome: Outcome, to_gm: bool, fixing: bool) -> AudienceMessages:
    """Describe the outcome's events to each audience that may hear them. `to_gm` says that the caller is a GM."""
    players, gm = View(outcome.game, gm=False), View(outcome.game, gm=True)
    own = gm if to_gm else players
    gms_only = (Audience.GM, Audience.BLIND) if to_gm else ()
    audiences = {audience for _, audience in outcome.told}

    def message(view: View, *hearing: Audience) -> Message:
        return Message.of(piece for event, to in outcome.told if to in hearing for piece in describe(event, view))

    messages = AudienceMessages(
        public=message(players, Audience.TABLE),
        sealed=message(players, Audience.SEALED, *FOR_THE_GM),
        full=message(gm, Audience.TABLE, Audience.GM, Audience.SEALED, *FOR_THE_GM),
        private=message(own, Audience.SEALED, Audience.SHARED, Audience.CALLER, *gms_only),
    )
    if to_gm and outcome.hide_options and audiences <= {Audience.TABLE}:
        messages.private = message(gm, Audience.TABLE)
    elif to_gm:
        secrets = (event for event, to in outcome.told if to is Audience.TABLE and event.keeps_a_secret)
        messages.private.add(piece for event in secrets for piece in describe(event, gm))
    showing_dice = (
        [(messages.sealed, players), (messages.private, own)] if messages.sealed else [(messages.public, players)]
    )
    for part, view in [*showing_dice, (messages.full, gm)]:
        if part:
            part.add(provenance(view, outcome.dice, outcome.spare, fixing))
    return messages


def hide_unseen_dice(outcome: Outcome) -> Outcome:
    """Keep the dice of an attack that the table did not see secret: all of them, unless the rules marked which."""
    unseen = any(isinstance(event, Blow) and audience is not Audience.TABLE for event, audience in outcome.told)
    if not unseen or any(die.secret for die in outcome.dice):
        return outcome
    return replace(
        outcome,
        dice=[die._replace(secret=True) for die in outcome.dice],
        spare=[die._replace(secret=True) for die in outcome.spare],
    )
