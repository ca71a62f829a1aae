"""Side turns: one side acts in its own order, then the other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core import targeting
from rules.core.action import Ref
from rules.core.effects import close_round, close_turn
from rules.core.events import Event, OrderStated, RoundBegan, TurnBegan
from rules.core.game import SIDES, Combatant, Game, Side, other
from rules.core.play import Play
from rules.core.settings import CARRY_ORDER
from rules.errors import RuleError


@dataclass(frozen=True)
class SideTurns:
    """Whose turn it is, and who has acted this round."""

    first: Side
    side: Side
    current: int | None = None
    open: bool = False  # a turn is under way, even if the side has nobody to take it
    acted: tuple[int, ...] = ()
    opened: tuple[int, ...] = ()  # whose start of turn has come this round
    count: int = 0


@dataclass(frozen=True)
class SideInitiative(Event):
    rolls: tuple[tuple[int, int], ...]  # the party's die and the foes', again after each tie
    party_bonus: int
    foe_bonus: int
    first: Side


def roll_initiative(play: Play, party_bonus: int, foe_bonus: int) -> SideTurns:
    dice, rolls = play.dice_of(None), []
    while True:
        party, foes = dice.roll(20, "initiative"), dice.roll(20, "initiative")
        rolls.append((party, foes))
        if party + party_bonus != foes + foe_bonus:
            break
    first: Side = "party" if party + party_bonus > foes + foe_bonus else "foes"
    play.tell(SideInitiative(tuple(rolls), party_bonus, foe_bonus, first))
    if play.game.party:
        play.tell(OrderStated(tuple(play.game.party)))
    if set(play.fight.surprised) != set(SIDES):  # or round 1 is empty, and round 2 is announced at once
        play.tell(RoundBegan(1))
    return SideTurns(first, first)


def current(game: Game, turns: SideTurns) -> Combatant | None:
    return game.combatants.get(turns.current) if turns.current else None


def _waiting(game: Game, turns: SideTurns) -> list[Combatant]:
    if game.is_surprised(turns.side):
        return []
    return [one for one in game.on(turns.side) if one.id not in turns.acted and one.able]


def settle(play: Play, turns: SideTurns) -> SideTurns:
    """Advance to the next combatant who can act. A side with nobody able still gets one empty turn."""
    while True:
        game = play.game
        waiting = _waiting(game, turns)
        if turns.open and any(one.id == turns.current for one in waiting):
            return turns
        if waiting:
            up = waiting[0]
            turns = replace(turns, current=up.id, open=True, count=turns.count + 1)
            if up.id not in turns.opened:
                turns = replace(turns, opened=(*turns.opened, up.id))
                play.system.open_turn(play, up)
            if play.latest(up).able:
                play.tell(TurnBegan(play.latest(up), turns.side))
        elif game.is_surprised(turns.side) or any(one.able or one.id in turns.acted for one in game.on(turns.side)):
            turns = _hand_over(play, turns)
        elif turns.open and turns.current is None:
            return turns
        else:
            turns = replace(turns, current=None, open=True, count=turns.count + 1)
            play.tell(TurnBegan(None, turns.side))


def _hand_over(play: Play, turns: SideTurns) -> SideTurns:
    if turns.side == turns.first:
        return replace(turns, side=other(turns.side), current=None, open=False)
    close_round(play, turns.acted)
    return SideTurns(turns.first, turns.first, count=turns.count)


def warn_out_of_turn(play: Play, turns: SideTurns, actors: Sequence[Combatant]) -> None:
    for one in actors:
        if one.id in turns.acted:
            play.warn(f"{one.name} has already acted this round.")
        elif one.side != turns.side and one.id != targeting.OFF_THE_BOOKS and not play.game.is_surprised(one.side):
            play.warn(f"{one.name} acts out of turn: it is the other side's turn.")


def finish(play: Play, turns: SideTurns, actors: Sequence[Combatant]) -> SideTurns:
    """Use up these combatants' turns. `settle` finds who is next."""
    for one in actors:
        if one.id not in turns.acted and one.id != targeting.OFF_THE_BOOKS:
            if one.id not in turns.opened:
                play.system.open_turn(play, play.latest(one))
            turns = replace(turns, acted=(*turns.acted, one.id))
            close_turn(play, play.latest(one))
    still = current(play.game, turns)
    if still and still.able and still.id not in turns.acted:
        play.tell(TurnBegan(still, turns.side, still=True))
    return turns


def pass_turn(play: Play, turns: SideTurns, who: Ref | None) -> SideTurns:
    """End a turn without acting: that of `who`, or by default the caller's."""
    caller, up = play.caller, current(play.game, turns)
    if who is None and up is None:
        play.say(f"The {'party passes' if turns.side == 'party' else 'foes pass'}.", tone="headline")
        return _hand_over(play, turns)
    if who is not None:
        passing = targeting.find(play, who)
    elif up and (caller.gm or caller.no_gm):
        passing = up if caller.gm else targeting.own(play) or up
    else:
        passing = targeting.actor(play, None, "who")
    if not caller.no_gm:  # with no GM, someone has to be able to pass for an absent friend
        targeting.control(play, passing)
    if passing.id in turns.acted or passing.side != turns.side:
        whose = f"{up.name}'s" if up else "the other side's"
        raise RuleError(f"It is {whose} turn, and {passing.name} has none to pass now. /board shows the order.")
    play.say(f"{passing.name}'s turn ends.", passing, tone="headline")
    return finish(play, turns, [passing])


def reorder(play: Play, turns: SideTurns) -> SideTurns:
    """After a change of order, reopen the turn if someone else now comes first."""
    waiting = _waiting(play.game, turns)
    return replace(turns, open=False) if waiting and waiting[0].id != turns.current else turns


def carry_over(play: Play, turns: SideTurns) -> None:
    """At a fight's end: those who had yet to act lead the next one."""
    party = play.game.party
    acted = [one for one in party if one.id in turns.acted]
    waiting = [one for one in party if one.able and one.id not in turns.acted]
    skipped = [one for one in party if not one.able and one.id not in turns.acted]
    if acted and waiting and turns.side == "party" and CARRY_ORDER.of(play.game):
        play.change(order=tuple(one.id for one in waiting + skipped + acted))
    if party:
        play.tell(OrderStated(tuple(play.game.party), next_fight=True))
