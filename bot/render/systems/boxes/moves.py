"""Initiative, the start of a turn, and moving in and out of melee."""

from itertools import islice, product

from bot.render import powers
from bot.render.phrases import plus
from bot.render.reply import Button, Line, Pieces, describe
from rules.core.names import listed
from rules.core.view import View
from rules.dnd4e.attacks import COMBAT_ADVANTAGE
from rules.systems.boxes.attack import Opportunity
from rules.systems.boxes.initiative import InitiativeChanged, InitiativeRolled
from rules.systems.boxes.position import CLOSING, Moved, Provoked

_MOST_OPPORTUNITIES = 6  # the most buttons shown; any further attacks must be typed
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
        yield Line("Initiative", "hint")
    for members, place in event.places:
        one, name = members[0], powers.several(members)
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
def _provoked(event: Provoked, view: View) -> Pieces:
    takers, provokers = event.takers, event.provokers
    who = f"{listed(one.name for one in takers)} may{' each' if len(takers) > 1 else ''}"
    yield Line(f"{who} make an opportunity attack on {listed(one.name for one in provokers)}.", keep=True)
    for provoker, taker in islice(product(provokers, takers), _MOST_OPPORTUNITIES):
        whom = f" on {provoker.name}" if provokers[1:] else ""
        yield Button(f"Opportunity: {taker.name}{whom}", Opportunity(actor=taker.id, target=provoker.id), "danger")
