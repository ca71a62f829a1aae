"""Individual initiative: a d20 each, and turns from the highest down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core import sides, targeting
from rules.core.action import Ref
from rules.core.effects import close_round, close_turn, skip_turn, start_turn, turn_is_lost
from rules.core.events import Event, RoundBegan, TurnBegan
from rules.core.game import Combatant, Game
from rules.core.play import Play
from rules.core.sides import InitiativeGroup
from rules.dnd4e.stats import stat
from rules.errors import RuleError
from rules.systems.boxes.house_rules import INITIATIVE
from rules.systems.boxes.state import Initiative, Place


@dataclass(frozen=True)
class InitiativeRolled(Event):
    places: tuple[tuple[tuple[Combatant, ...], Place], ...]  # highest first, each with all who share the roll


@dataclass(frozen=True)
class InitiativeChanged(Event):
    movers: tuple[Combatant, ...]
    after: Combatant


def _rank(place: Place) -> tuple[int, int]:
    return -place.total, -place.modifier


def _shares_with(game: Game, one: Combatant) -> object:
    """Those with the same value share a roll: a group of foes, under group initiative."""
    return (one.group, one.side, one.hidden) if one.foe and INITIATIVE.of(game) == "group" else one.id


def _sharing(game: Game, rollers: Sequence[Combatant]) -> list[list[Combatant]]:
    shared: dict[object, list[Combatant]] = {}
    for one in targeting.seen_first(rollers):
        shared.setdefault(_shares_with(game, one), []).append(one)
    return list(shared.values())


def groups(game: Game) -> list[InitiativeGroup]:
    """Who would roll. A tie goes to the higher modifier, and then to the earlier roller."""
    rolling = [(stat(members[0].sheet, "initiative"), members) for members in _sharing(game, _present(game))]
    rolling.sort(key=lambda pair: -pair[0])
    return [
        InitiativeGroup(tuple(one.id for one in members), modifier, -place)
        for place, (modifier, members) in enumerate(rolling)
    ]


def _roll(play: Play, rollers: Sequence[Combatant], party_bonus: int = 0, foe_bonus: int = 0) -> list[Place]:
    rolled = []
    for members in _sharing(play.game, rollers):
        first = members[0]
        modifier = stat(first.sheet, "initiative") + (foe_bonus if first.side == "foes" else party_bonus)
        total = play.d20(first, "initiative") + modifier
        rolled.append((tuple(members), Place(first.id, total, modifier)))
    rolled.sort(key=lambda pair: _rank(pair[1]))  # stable, so a full tie goes to the earlier roller
    play.tell_of(rolled, lambda pair: pair[0][0], InitiativeRolled)
    if play.action.rolled:
        play.hide_options = True  # a face that the table cannot account for would give a hidden foe away
    return [replace(place, combatant=one.id) for members, place in rolled for one in members]


def _present(game: Game) -> list[Combatant]:
    return [one for one in game.party + game.foes if not one.away]


def roll_initiative(play: Play, party_bonus: int, foe_bonus: int) -> Initiative:
    order = _roll(play, _present(play.game), party_bonus, foe_bonus)
    play.tell(RoundBegan(1))
    return Initiative(tuple(order))


def _seat_newcomers(play: Play, turns: Initiative) -> Initiative:
    """Give new arrivals their group's place or a roll. If that place has passed, they wait for the next round."""
    game = play.game
    unseated = game.combatants.keys() - {place.combatant for place in turns.order}
    if not unseated:
        return turns
    seated = [place for place in turns.order if place.combatant in game.combatants]
    shared = {_shares_with(game, game.combatants[place.combatant]): place for place in seated}
    arrivals = [(one, shared.get(_shares_with(game, one))) for one in _present(game) if one.id in unseated]
    rollers = [one for one, place in arrivals if place is None]
    joined = [replace(place, combatant=one.id) for one, place in arrivals if place]
    for place in joined + (_roll(play, rollers) if rollers else []):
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


def _skip(play: Play, turns: Initiative, places: Sequence[Place]) -> Initiative:
    """Pass the places of those who cannot act."""
    for key in (place.combatant for place in places):
        one = play.game.combatants.get(key)
        if not (one and one.able) and key not in turns.acted and key not in turns.skipped:
            skip_turn(play, key)
            turns = replace(turns, skipped=(*turns.skipped, key))
    return turns


def open_turn(play: Play, turns: Initiative, combatant: Combatant) -> Initiative:
    """Start the turn of someone who takes it ahead of their place."""
    if combatant.id == turns.current or combatant.id in turns.opened:
        return turns
    start_turn(play, combatant)
    return replace(turns, opened=(*turns.opened, combatant.id))


def seated(game: Game, turns: Initiative) -> list[Combatant]:
    """Everyone in the order. The place of one who has left the game stays in it until the round ends."""
    return [game.combatants[place.combatant] for place in turns.order if place.combatant in game.combatants]


def settle(play: Play, turns: Initiative) -> Initiative:
    """Move on until someone has the turn, or nobody is able to."""
    turns = _seat_newcomers(play, turns)
    while not (turns.current and _ready(play.game, turns, turns.current)):
        game, order = play.game, turns.order
        at = turns.reached
        while at < len(order) and not _ready(game, turns, order[at].combatant):
            at += 1
        # The one who was up is among those passed if they fell in their own turn.
        turns = _skip(play, turns, order[turns.reached - bool(turns.current) : at])
        if at < len(order):
            up = play.game.combatants[order[at].combatant]
            turns = replace(turns, reached=at + 1, current=up.id, count=turns.count + 1)
            if up.id not in turns.opened:
                start_turn(play, up)
            if (up := play.latest(up)).able and turn_is_lost(play, up):
                turns = finish(play, turns, up)
            elif up.able:
                play.tell(TurnBegan(up, up.side))
        elif any(one.able for one in play.game.combatants.values()):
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
        turns = open_turn(play, turns, passing)
    turns = finish(play, turns, passing)
    if early:
        play.tell(TurnBegan(up, up.side, still=True))
    return turns


def move(play: Play, turns: Initiative, movers: Sequence[Combatant], after: Combatant) -> Initiative:
    """Put these right behind another, for the rest of the fight. Nobody gains a second turn in this round."""
    keys = [one.id for one in movers]
    seated = [place.combatant for place in turns.order]
    for one in (*movers, after):
        if one.id not in seated:
            raise RuleError(f"{one.name} is away, and has no place in the initiative.")
    if after.id in keys:
        raise RuleError(f"{after.name} cannot go after themselves. Name another in after.")
    rest = [place for place in turns.order if place.combatant not in keys]
    at = [place.combatant for place in rest].index(after.id) + 1
    order = (*rest[:at], *(replace(rest[at - 1], combatant=key) for key in keys), *rest[at:])
    passed = sum(key not in keys for key in seated[: turns.reached])
    play.tell(InitiativeChanged(tuple(movers), after))
    if turns.current in keys and at > passed:  # the one who is up goes later
        return replace(turns, order=order, reached=passed, current=None, opened=(*turns.opened, turns.current))
    if turns.current is None:
        return replace(turns, order=order, reached=passed)
    return replace(turns, order=order, reached=[place.combatant for place in order].index(turns.current) + 1)


def go_later(play: Play, turns: Initiative, who: Ref | None) -> Initiative:
    """Let the next one go first. As in 4e, the new place lasts."""
    up = sides.whoever_delays(play, play.game.combatants.get(turns.current or 0), who)
    if not (later := waiting(play.game, turns)):
        raise RuleError(f"{up.name} is the last this round. To go earlier in the next, use /order with after.")
    return move(play, turns, [up], later[0])
