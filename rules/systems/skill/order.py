"""Rolling the round: one d20 a declaration, and initiative for ties."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from rules.core.events import Event
from rules.core.game import Combatant
from rules.core.play import Play
from rules.dnd4e.stats import stat
from rules.errors import RuleError
from rules.systems.skill.amending import RoundStep, amend
from rules.systems.skill.describing import first_target
from rules.systems.skill.modifier import modifier
from rules.systems.skill.rounds import declaring
from rules.systems.skill.state import CheckRoll, Declaration, state, unready, update_state


@dataclass(frozen=True)
class RoundRolled(Event):
    round: int
    order: tuple[tuple[Combatant, Declaration, CheckRoll], ...]
    unready: tuple[Combatant, ...] = ()


def with_face(play: Play, key: int, face: int) -> CheckRoll:
    """Build a roll from this d20 face and the modifiers of the combatant's current declaration."""
    game = play.game
    declaration = state(game).declared[key]
    return CheckRoll(face, modifier(game, game.combatants[key], declaration, first_target(game, declaration)))


def in_order(play: Play, rolls: Mapping[int, CheckRoll]) -> dict[int, CheckRoll]:
    """Sort rolls, given in the order declared, from the highest total down, rolling initiative for new ties."""
    everyone, rolls = play.game.combatants, dict(rolls)
    ranks: dict[int, tuple[int, ...]] = {key: (roll.total,) for key, roll in rolls.items()}
    for depth in count():
        sharing = Counter(ranks.values())
        tied = [key for key, rank in ranks.items() if sharing[rank] > 1]
        if not tied:
            break
        in_sight = Counter(ranks[key] for key in tied if not everyone[key].hidden)
        for key in tied:
            one, ties = everyone[key], rolls[key].ties
            if len(ties) <= depth:
                dice = play.dice_of(one)
                dice.secret = one.foe or in_sight[ranks[key]] < 2  # or the die would give a hidden foe away
                ties = (*ties, dice.roll(20, f"initiative {key}"))
                rolls[key] = CheckRoll(rolls[key].face, rolls[key].parts, ties, stat(one.sheet, "initiative"))
            ranks[key] += (ties[depth] + rolls[key].initiative,)
    return {key: rolls[key] for key in sorted(ranks, key=ranks.__getitem__, reverse=True)}


def _rolled(play: Play, one: Combatant) -> CheckRoll:
    return with_face(play, one.id, play.d20(one, "declaration"))


def tell_order(play: Play, rolls: Mapping[int, CheckRoll], waiting: tuple[Combatant, ...] = ()) -> None:
    """Tell the table the order without hidden foes, and the GM the full order if it differs."""
    everyone, declared = play.game.combatants, state(play.game).declared
    order = tuple([(everyone[key], declared[key], roll) for key, roll in rolls.items()])
    seen = tuple(rolled for rolled in order if not rolled[0].hidden)
    play.tell(RoundRolled(play.game.round, seen, tuple(one for one in waiting if not one.hidden)))
    if seen != order:
        play.hide_options = True
        play.tell(RoundRolled(play.game.round, order, waiting))


@dataclass(frozen=True, kw_only=True)
class RollRound(RoundStep):
    tag = "round.roll"
    command = "/round roll"

    def run(self, play: Play) -> None:
        if state(play.game).rolls is not None:
            raise RuleError(f"Round {play.game.round} is already rolled. /round resolve applies it, and /next ends it.")
        if not declaring(play).declared:
            raise RuleError("Nobody has declared. /declare or /attack comes first; /next ends the round as it is.")
        waiting = tuple(unready(play.game))
        for fix in self.fixes:
            amend(play, fix, state(play.game).declared)
        everyone = play.game.combatants
        declared = [everyone[key] for key in state(play.game).declared]
        seen = {one.id: _rolled(play, one) for one in declared if not one.hidden}
        # Settle visible ties before hidden foes roll, so that hidden foes cannot change the order that players see.
        seen = in_order(play, seen)
        rolls = in_order(play, {one.id: seen.get(one.id) or _rolled(play, one) for one in declared})
        update_state(play, rolls=rolls, pending=tuple(rolls))
        tell_order(play, rolls, waiting)
