"""Individual initiative: a d20 each, and turns from the highest down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core import targeting
from rules.core.action import Ref
from rules.core.effects import close_round, close_turn
from rules.core.events import Event, RoundBegan, TurnBegan
from rules.core.game import Combatant, Game
from rules.core.play import Play
from rules.dnd4e.stats import stat
from rules.errors import RuleError
from rules.systems.boxes.state import Initiative, Place


@dataclass(frozen=True)
class InitiativeRolled(Event):
    places: tuple[tuple[Combatant, Place], ...]  # highest first


def _rank(place: Place) -> tuple[int, int]:
    return -place.total, -place.modifier


def _roll(play: Play, rollers: Sequence[Combatant], party_bonus: int = 0, foe_bonus: int = 0) -> list[Place]:
    rolled = []
    for one in targeting.seen_first(rollers):
        modifier = stat(one.sheet, "initiative") + (foe_bonus if one.foe else party_bonus)
        rolled.append((one, Place(one.id, play.dice_of(one).roll(20, "initiative") + modifier, modifier)))
    rolled.sort(key=lambda pair: _rank(pair[1]))  # stable, so a full tie goes to the earlier roller
    play.tell_of(rolled, lambda pair: pair[0], InitiativeRolled)
    if play.action.rolled:
        play.hide_options = True  # a face that the table cannot account for would give a hidden foe away
    return [place for _, place in rolled]


def _present(game: Game) -> list[Combatant]:
    return [one for one in game.party + game.foes if not one.away]


def roll_initiative(play: Play, party_bonus: int, foe_bonus: int) -> Initiative:
    order = _roll(play, _present(play.game), party_bonus, foe_bonus)
    play.tell(RoundBegan(1))
    return Initiative(tuple(order))


def _seat_newcomers(play: Play, turns: Initiative) -> Initiative:
    """Roll initiative for new arrivals, who wait for the next round if their place has already passed."""
    unseated = play.game.combatants.keys() - {place.combatant for place in turns.order}
    for place in _roll(play, [one for one in _present(play.game) if one.id in unseated]) if unseated else ():
        at = sum(_rank(other) <= _rank(place) for other in turns.order)
        order = (*turns.order[:at], place, *turns.order[at:])
        turns = replace(turns, order=order, reached=turns.reached + (at < turns.reached))
    return turns


def _ready(game: Game, turns: Initiative, key: int) -> bool:
    one = None if key in turns.acted else game.combatants.get(key)
    return one is not None and one.able and not game.is_surprised(one.side)


def waiting(game: Game, turns: Initiative) -> list[Combatant]:
    """Those whose turn is still to come this round."""
    later = turns.order[turns.reached :]
    return [game.combatants[place.combatant] for place in later if _ready(game, turns, place.combatant)]


def settle(play: Play, turns: Initiative) -> Initiative:
    """Move on until someone has the turn, or nobody is able to."""
    turns = _seat_newcomers(play, turns)
    while not (turns.current and _ready(play.game, turns, turns.current)):
        game, order = play.game, turns.order
        at = turns.reached
        while at < len(order) and not _ready(game, turns, order[at].combatant):
            at += 1
        if at < len(order):
            up = game.combatants[order[at].combatant]
            turns = replace(turns, reached=at + 1, current=up.id, count=turns.count + 1)
            play.system.open_turn(play, up)
            if play.keeps_records and (up := play.latest(up)).able:
                play.tell(TurnBegan(up, up.side))
        elif any(one.able for one in game.combatants.values()):
            close_round(play, turns.acted)
            turns = Initiative(tuple(place for place in order if place.combatant in game.combatants), count=turns.count)
        else:
            return replace(turns, current=None) if turns.current else turns
    return turns


def finish(play: Play, turns: Initiative, combatant: Combatant) -> Initiative:
    """Use up this combatant's turn. `settle` finds who is next."""
    close_turn(play, play.latest(combatant))
    return replace(turns, acted=(*turns.acted, combatant.id))


def pass_turn(play: Play, turns: Initiative, who: Ref | None) -> Initiative:
    """End the current turn for /next, or give up the later turn of the combatant named by `who`."""
    caller, up = play.caller, play.game.combatants.get(turns.current or 0)
    if up is None:
        raise RuleError("Nobody is able to take a turn. Heal or add someone, or finish with /fight end.")
    if who is not None:
        passing = targeting.find(play, who)
    else:
        passing = up if caller.gm or caller.no_gm else targeting.actor(play, None, "who")
    if not caller.no_gm:
        targeting.control(play, passing)
    early = passing.id != up.id
    if early and passing not in waiting(play.game, turns):
        raise RuleError(f"It is {up.name}'s turn, and {passing.name} has none left this round. /board shows the order.")
    if early and who is None:
        raise RuleError(f"It is {up.name}'s turn. To give up {passing.name}'s before it comes, name them with who.")
    play.say(f"{passing.name}'s turn ends.", passing, tone="headline")
    if early:
        play.system.open_turn(play, passing)
    turns = finish(play, turns, passing)
    if early:
        play.tell(TurnBegan(up, up.side, still=True))
    return turns
