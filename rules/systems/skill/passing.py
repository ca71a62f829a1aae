"""Letting the moment for a trigger go by."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core.game import Combatant
from rules.core.names import listed
from rules.core.play import Play
from rules.errors import RuleError
from rules.systems.skill.declare import spoken_for
from rules.systems.skill.pausing import awaited
from rules.systems.skill.resolve import ResolveRound
from rules.systems.skill.rounds import RoundAction, take_stock
from rules.systems.skill.state import state, update_state


def let_pass(play: Play, passers: Sequence[Combatant], for_the_round: bool) -> None:
    """The last pass takes the round on, unless a trigger has fired: the GM may have a ruling to make first."""
    now, keys = state(play.game), [one.id for one in passers]
    assert now.pause is not None
    pause = replace(now.pause, waiting=tuple(asked for asked in now.pause.waiting if asked[0] not in keys))
    update_state(play, pause=pause, passing=(*now.passing, *keys) if for_the_round else now.passing)
    news = f"{listed(one.name for one in passers)} {'pass' if passers[1:] else 'passes'}"
    play.say(f"{news} for this round" if for_the_round else news, tone="headline")
    if pause.answered or awaited(play.game):
        take_stock(play)
    else:
        ResolveRound(steps=pause.steps, force=pause.force).run(play)


@dataclass(frozen=True, kw_only=True)
class PassTrigger(RoundAction):
    """Fire none of the caller's triggers at this pause. With `for_the_round`, none of them pauses it again."""

    tag = "round.pass"
    command = "Pass"

    for_the_round: bool = False

    def run(self, play: Play) -> None:
        waiting = awaited(play.game)
        if not (mine := [one for one in spoken_for(play) if one in waiting]):
            whom = listed(one.name for one in waiting) if waiting else "the GM"
            cure = "Resolve goes on without them." if play.caller.gm else "You have no trigger to pass."
            raise RuleError(f"The round is waiting for {whom}. {cure}")
        let_pass(play, mine, self.for_the_round)
