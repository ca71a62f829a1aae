"""A round's start and end, and where it stands between them."""

from collections.abc import Collection
from dataclasses import dataclass

from rules.core import targeting
from rules.core.action import Action
from rules.core.effects import call_for_saves, close_round
from rules.core.events import Audience, Event
from rules.core.game import Combatant, Game
from rules.core.play import Play
from rules.errors import RuleError
from rules.powers.system import System
from rules.systems.skill.state import SkillState, state, update_state


@dataclass(frozen=True)
class RoundStands(Event):
    """Asks the renderer to say what the round is waiting for, which it reads from the game."""

    opening: bool = False
    resolving: bool = False  # it follows a run of the round's actions


@dataclass(frozen=True, kw_only=True)
class RoundAction(Action):
    """An action of Skill Combat whose button lasts for one step of the round."""

    system = "skill"

    def consumes(self, game: Game, system: System) -> object:
        return system.turn_key(game)


def take_stock(play: Play, resolving: bool = False) -> None:
    """Say what the round is waiting for, but only to the GM if this action told the table nothing else."""
    heard = any(audience is Audience.TABLE for _, audience in play.told)
    play.tell(RoundStands(resolving=resolving), Audience.TABLE if heard else Audience.GM)


def in_a_fight(play: Play) -> SkillState:
    """Return the state, or refuse if no fight is on."""
    if play.game.fight is None:
        raise RuleError("Skill Combat is played in rounds, and no fight is on. The GM begins one with /fight start.")
    return state(play.game)


def declaring(play: Play) -> SkillState:
    """Return the state, or refuse unless the round is still open for declarations."""
    now = in_a_fight(play)
    if now.rolls is not None:
        raise RuleError(
            f"Round {play.game.round} is rolled, and nothing can be added to it. "
            "/round trigger fires a declared trigger; the GM can /fix a declaration, or end the round with /next."
        )
    return now


def rolled(play: Play) -> SkillState:
    """Return the state, or refuse unless the round has been rolled."""
    now = in_a_fight(play)
    if now.rolls is None:
        raise RuleError(f"Round {play.game.round} is not rolled yet. The GM rolls it with /round roll.")
    return now


def open_round(play: Play) -> None:
    """Deal ongoing damage, regenerate and recharge, and call for declarations."""
    for one in targeting.seen_first(play.game.combatants.values()):
        if one.standing:
            play.system.open_turn(play, one)
    play.tell(RoundStands(opening=True))


def call_for_round_saves(play: Play, without: Collection[Combatant] = ()) -> None:
    """Once the last action is resolved, so that they can be rolled before the next round's ongoing damage."""
    for one in play.game.combatants.values():  # only against what was there when the round began
        if all(one.id != other.id for other in without):
            call_for_saves(play, one, lambda effect: effect.since < play.game.round)


def end_round(play: Play) -> None:
    """Call for saves if the round was cut short, clear the round's declarations and open the next."""
    now = state(play.game)
    play.say(f"Round {play.game.round} ends", tone="headline")
    if now.rolls is None or now.pending:
        call_for_round_saves(play)
    for one in play.game.party:
        if one.health.down and not one.away:
            play.system.turn_while_down(play, one)
    readied = dict(now.previous_readied)
    for key, main in now.declared.items():
        readied[key] = tuple(action for action in now.readied(key) if action is not main)
    readied = {key: some for key, some in readied.items() if some}
    play.change(
        state=SkillState(previous={**now.previous, **now.declared}, previous_readied=readied, entries=now.entries)
    )
    close_round(play, had_turns=())
    open_round(play)


def forget_the_departed(play: Play) -> None:
    """Drop those who have left. The old wounds of a character who may come back are kept."""
    game, now = play.game, state(play.game)
    gone = {*now.declared, *now.ready, *now.previous, *now.previous_readied} - game.combatants.keys()
    gone |= {key for key in now.entries if game.find(key) is None}
    if now.pause and (now.pause.actor in gone or game.combatants[now.pause.actor].hidden):
        update_state(play, pause=None)
    if gone:
        update_state(
            play,
            declared={key: kept for key, kept in now.declared.items() if key not in gone},
            joined={key: kept for key, kept in now.joined.items() if key not in gone},
            ready=tuple(key for key in now.ready if key not in gone),
            rolls=now.rolls and {key: kept for key, kept in now.rolls.items() if key not in gone},
            pending=tuple(key for key in now.pending if key not in gone),
            lost=tuple(key for key in now.lost if key not in gone),
            previous={key: kept for key, kept in now.previous.items() if key not in gone},
            previous_readied={key: kept for key, kept in now.previous_readied.items() if key not in gone},
            entries={key: kept for key, kept in now.entries.items() if game.find(key)},
        )
