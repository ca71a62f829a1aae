"""Whose turn it is, under either kind of initiative, and what the start of a turn brings."""

from dataclasses import dataclass

from rules.core import sides
from rules.core.events import Event, HealthChanged
from rules.core.game import Combatant, Game
from rules.core.play import Play
from rules.core.wounds import tally
from rules.dnd4e.conditions import ONGOING
from rules.systems.boxes import hits
from rules.systems.boxes.hits import HIT, SOFT_HIT
from rules.systems.boxes.state import state


@dataclass(frozen=True)
class Regenerated(Event):
    combatant: Combatant
    halves: int


def current(game: Game) -> Combatant | None:
    turns = state(game).turns
    return game.combatants.get(turns.current) if turns and turns.current else None


def on_turn(game: Game, combatant: Combatant) -> bool:
    """Whether it is this combatant's turn. With side initiative, anyone on the side who has not acted may go."""
    now = state(game)
    if now.sides:
        return combatant.side == now.sides.side and combatant.id not in now.sides.acted
    return now.initiative is not None and now.initiative.current == combatant.id


def warn_out_of_turn(play: Play, combatant: Combatant) -> None:
    """Warn if it is someone else's turn. `targeting.begin_action` deals with those who get no turn at all."""
    game, turns = play.game, state(play.game).sides
    if not combatant.able or combatant.id not in game.combatants or game.is_surprised(combatant.side):
        return
    if turns:
        sides.warn_out_of_turn(play, turns, [combatant])
    elif (up := current(game)) and up.id != combatant.id:
        play.warn(f"{combatant.name} acts out of turn: it is {up.name}'s turn.")


def suffer_ongoing(play: Play, victim: Combatant) -> None:
    """A soft hit for each kind of ongoing damage. As in 4e, two of one kind do not add up."""
    for types in dict.fromkeys(condition.types for condition in victim.conditions(ONGOING)):
        before = play.latest(victim).health
        if before.down:
            return
        halves = hits.against(victim.sheet, (hits.Term(ONGOING, SOFT_HIT),), types).halves
        hurt = play.update(victim, health=before.hurt(halves))
        tally(play, hurt, taken=halves)
        play.tell(HealthChanged(hurt, before, "damage", halves, " ".join((ONGOING, *types))))


def regenerate(play: Play, combatant: Combatant) -> None:
    health = play.latest(combatant).health
    if combatant.sheet.stats.get("regen") and health.lost and not health.down:
        play.tell(Regenerated(play.update(combatant, health=health.healed(HIT)), min(HIT, health.lost)))
