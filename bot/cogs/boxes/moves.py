"""Initiative, the start of a turn, and moving in and out of melee."""

from itertools import islice, product

from bot.cogs.boxes.board import opportunity_buttons
from bot.replies import phrases
from bot.replies.phrases import plus
from bot.replies.reply import Line, Pieces, describe, turn_line
from rules.core.names import listed
from rules.core.settings import TURN_PINGS
from rules.core.view import View
from rules.dnd4e.attacks import COMBAT_ADVANTAGE
from rules.systems.boxes.holding import ActionHeld
from rules.systems.boxes.initiative import InitiativeChanged, InitiativeRolled
from rules.systems.boxes.position import CLOSING, Moved, Provoked

_MOST_PINGS = 8
_VERBS = {
    "enter": ("enters", "enter"),
    "leave": ("leaves", "leave"),
    "flank": ("flanks", "flank"),
    "push": ("is pushed", "are pushed"),
    "pull": ("is pulled", "are pulled"),
    "slide": ("slides", "slide"),
    CLOSING: ("is now in", "are now in"),
}


@describe.register
def _initiative(event: InitiativeRolled, view: View) -> Pieces:
    several = len(event.places) > 1
    if several:
        yield Line("Initiative", "heading")
    for members, place in event.places:
        one, name = members[0], phrases.several(members)
        face = place.total - place.modifier
        working = f" (d20: {face}{plus(place.modifier)})" if view.knows(one) else ""
        label = f"{name}{'' if several else ' rolls initiative'}{' (hidden)' if one.hidden else ''}"
        yield Line(f"{label}: {place.total}{working}")


@describe.register
def _initiative_changed(event: InitiativeChanged, view: View) -> Pieces:
    verb = "go" if event.movers[1:] else "goes"
    yield Line(f"{listed(one.name for one in event.movers)} now {verb} after {event.after.name}", "headline")


@describe.register
def _moved(event: Moved, view: View) -> Pieces:
    who = f"{listed(one.name for one in event.combatants)} {_VERBS[event.change][len(event.combatants) > 1]}"
    if event.change == CLOSING:
        yield Line(f"{who} melee.", "status")
    elif event.by_power:
        yield Line(f"{who} {'into' if event.in_melee else 'out of'} melee.", "status")
    elif event.change == "flank":
        yield Line(f"{who}: +{COMBAT_ADVANTAGE} on melee attacks", "headline")
    elif event.change in ("enter", "leave"):
        yield Line(f"{who} melee", "headline")
    else:
        yield Line(f"{who} {'into' if event.in_melee else 'out of'} melee", "headline")


@describe.register
def _held(event: ActionHeld, view: View) -> Pieces:
    whom = listed(one.name for one in event.targets)
    deed = f"attack {whom}".rstrip() if event.attacks else f"use a power on {whom}"
    yield Line(f"{phrases.several(event.users)} {'are' if event.users[1:] else 'is'} about to {deed}", "headline")


@describe.register
def _provoked(event: Provoked, view: View) -> Pieces:
    takers, provokers = event.takers, event.provokers
    who = f"{listed(one.name for one in takers)} may{' each' if len(takers) > 1 else ''}"
    chance = f"make an opportunity attack on {listed(one.name for one in provokers)}"
    if not event.first:
        yield Line(f"{who} {chance}.", keep=True)
        yield from opportunity_buttons(list(product(provokers, takers)))
        return
    yield Line(f"First, {who} {chance}, or pass.", keep=True)
    called = {member: one for one in takers if (member := one.borrower or one.player)}
    for member, one in islice(called.items(), _MOST_PINGS if TURN_PINGS.of(view.game) else 0):
        yield turn_line(f"{one.name}, strike or pass.", member)
