"""When the sides meet: /distance and /reaction."""

from typing import Annotated

from bot.commands.options import Public, Rolled
from bot.commands.slash import Option, slash
from bot.replies.reply import Button, Line, Pieces, describe
from rules.actions.challenge import (
    FAILURES,
    NEGOTIATION,
    StartChallenge,
)
from rules.actions.contact import DISTANCES, Distance, DistanceRolled, Reaction, ReactionRolled
from rules.actions.fight import StartFight
from rules.core.view import View


@slash("distance")
def distance(
    terrain: Annotated[str, Option("Where the sides meet", choices=tuple(DISTANCES))],
    public: Public = False,
    rolled: Rolled = None,
) -> Distance:
    """GM: how many squares apart the sides are when they meet"""
    return Distance(terrain=terrain, public=public, rolled=rolled)


@slash("reaction")
def reaction(public: Public = False, rolled: Rolled = None) -> Reaction:
    """GM: the foes' attitude, and what it takes to talk them round"""
    return Reaction(public=public, rolled=rolled)


@describe.register
def _distance_rolled(event: DistanceRolled, view: View) -> Pieces:
    yield Line(f"Distance: {event.roll.total} squares", "headline")
    yield Line(f"{event.terrain.title()}, {DISTANCES[event.terrain]}: {event.roll.working}", "dice")


@describe.register
def _reaction_rolled(event: ReactionRolled, view: View) -> Pieces:
    (first, second), attitude = event.faces, event.attitude
    yield Line(f"Reaction: {attitude.text}", "headline")
    yield Line(f"2d6: {first} + {second} = {first + second}", "dice")
    if attitude.successes:
        yield Line(f"A negotiation needs {attitude.successes} successes before {FAILURES} failures.")
        yield Button("Negotiate", StartChallenge(name=NEGOTIATION, successes=attitude.successes), "main")
    else:
        yield Line("There is no talking to them.")
        if view.game.fight is None:
            yield Button("Start the fight", StartFight())
