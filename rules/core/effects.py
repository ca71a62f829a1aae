"""Effects over time: when saves against them fall due, and when they end."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from rules.core.events import RoundBegan, SavesDue
from rules.core.game import Combatant, Effect
from rules.core.names import listed
from rules.core.play import Play

SAVE_ON = 10


def _age(play: Play, aged: Callable[[Combatant, Effect], Effect | None]) -> None:
    """Pass every effect through `aged`, and announce those that it ends."""
    for combatant in play.game.combatants.values():
        if not combatant.effects:
            continue
        pairs = [(old, aged(combatant, old)) for old in combatant.effects]
        play.update(combatant, effects=tuple(new for _, new in pairs if new))
        ended = [old.name for old, new in pairs if new is None]
        if ended and not (combatant.foe and combatant.health.down):
            play.say(f"{listed(ended)} on {combatant.name} {'ends' if len(ended) == 1 else 'end'}.", combatant)


def _turn_over(effect: Effect) -> Effect | None:
    return replace(effect, turns_left=effect.turns_left - 1) if effect.turns_left > 1 else None


def end_at_start(play: Play, key: int, since_before: int | None = None) -> None:
    """End the effects that waited for the start of this combatant's turn, or only those from before a round."""

    def over(effect: Effect) -> bool:
        return effect.until == "start" and effect.whose == key and (since_before is None or effect.since < since_before)

    _age(play, lambda _, effect: None if over(effect) else effect)


def start_turn(play: Play, combatant: Combatant) -> None:
    """End the effects that waited for this turn to start, and do what the system does then."""
    end_at_start(play, combatant.id)
    play.system.open_turn(play, play.latest(combatant))


def skip_turn(play: Play, key: int) -> None:
    """Pass the place of someone who is down, away, hidden or gone. What waited for their turn ends all the same."""
    end_at_start(play, key)
    _age(play, lambda _, e: _turn_over(e) if e.until == "turn" and e.whose == key else e)
    one = play.game.combatants.get(key)
    if one and one.health.down and not one.away and not one.foe:
        play.system.turn_while_down(play, one)
        call_for_saves(play, play.latest(one))


def turn_is_lost(play: Play, combatant: Combatant) -> bool:
    """Announce a turn that a condition takes away. If nobody else could act, it is kept, or rounds would not stop."""
    if (condition := play.system.loses_turn(combatant)) is None:
        return False
    if all(play.system.loses_turn(one) for one in play.game.combatants.values() if one.able):
        return False
    play.say(f"{combatant.name} is {condition}, and loses the turn.", combatant)
    return True


def warn_if_turn_is_lost(play: Play, actor: Combatant) -> None:
    if (condition := play.system.loses_turn(actor)) and actor.standing:
        play.warn(f"{actor.name} is {condition}, but acts anyway.", actor)


def close_turn(play: Play, combatant: Combatant) -> None:
    """End the effects that waited for this turn, and call for the combatant's saving throws."""
    _age(play, lambda _, e: _turn_over(e) if e.until == "turn" and e.whose == combatant.id else e)
    if combatant.effects:
        call_for_saves(play, combatant)


def may_save(combatant: Combatant) -> bool:
    """A downed character still saves, and a fallen foe does not."""
    return combatant.standing or not (combatant.away or combatant.foe or combatant.health.dead)


def saves_due(some: Iterable[Combatant]) -> list[Combatant]:
    """Those of them from whom a saving throw is due."""
    return [one for one in some if may_save(one) and any(effect.save_due for effect in one.effects)]


def call_for_saves(play: Play, combatant: Combatant, against: Callable[[Effect], bool] = lambda _: True) -> None:
    """Mark the combatant's saving throws as due, and announce them. Those rolled early are not due again."""
    effects = play.latest(combatant).effects
    due = [e for e in effects if e.until == "save" and e.last_round != play.game.round and against(e)]
    if due and may_save(combatant):
        play.update(combatant, effects=tuple(replace(e, save_due=True) if e in due else e for e in effects))
        play.tell(SavesDue(combatant))


def close_round(play: Play, had_turns: tuple[int, ...]) -> None:
    """End the round and open the next. Turns that were skipped count as over."""
    ending = play.fight.round

    def aged(_: Combatant, effect: Effect) -> Effect | None:
        if effect.until == "round" and effect.last_round <= ending:
            return None
        if effect.until in ("turn", "start") and effect.whose not in had_turns and effect.since < ending:
            return None
        return effect

    _age(play, aged)
    play.change_fight(round=ending + 1)
    play.tell(RoundBegan(ending + 1))


def close_fight(play: Play, leaving: Iterable[Combatant] | None = None) -> None:
    """End every effect except those that last until removed: on everyone, or only on those who are `leaving`."""
    keys = play.game.combatants.keys() if leaving is None else {one.id for one in leaving}
    _age(play, lambda one, effect: None if one.id in keys and effect.until != "removed" else effect)
