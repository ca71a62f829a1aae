"""/undo and /fix. The pipeline does the undoing itself, since it puts Undo under every step."""

from dataclasses import dataclass, replace
from typing import Annotated

from bot.commands import suggest
from bot.commands.options import Bonus, Damage, Traits
from bot.commands.slash import Option, slash
from bot.commands.suggest import one, several
from bot.replies.reply import Reply
from bot.service.button_ids import decode_request
from bot.service.context import RequestContext, ServiceRequest
from bot.service.playing import Redo, play
from bot.service.undo import Undo, snapshot_of, step_name
from bot.store.records import UNDO_DEPTH, JournalEntry
from rules.core.action import REQUESTS, Action, Attack, Correction, Narrated, Question, Right
from rules.core.game import Game
from rules.core.names import counted, listed, matches, quoted
from rules.errors import RuleError
from rules.powers.aiming import FALLEN
from rules.systems import system_of


@dataclass(frozen=True, kw_only=True)
class Fix(ServiceRequest):
    """Redo the newest roll with some options changed, from the game as it was and with the same dice."""

    tag = "fix"
    command = "/fix"
    right = Right.HOST
    writes = True

    correction: Correction

    async def serve(self, context: RequestContext) -> Reply:
        if not self.correction.changes().keys() - {"who"}:
            raise RuleError("Say what to fix: target, power, damage, traits, bonus or as. /undo takes the roll back.")
        row, since = None, []
        async for step in context.store.journal.each_step(
            context.stored.id, most=UNDO_DEPTH, scene=context.stored.scene
        ):
            if step.entry.is_kept_from(context.invocation.channel):
                raise RuleError("The newest action was in a private thread. Use /fix or /undo there.")
            if step.entry.dice or _used_a_power(step.entry, context.game):
                row = step
                break
            since.append(quoted(step_name(step.entry)))
        if row is None:
            raise RuleError(
                "There is no roll to fix. /fix redoes the newest attack, power or check; /roll is left as it fell."
            )
        if since:
            raise RuleError(
                "The game has changed since that roll. "
                f"First /undo {counted(len(since), 'action')}: {listed(since, most=5)}."
            )
        action = decode_request(row.entry.request)
        assert isinstance(action, Action)
        # A correction says what happened, so its target stands even if they were down.
        action = replace(action.corrected(self.correction), agreed=tuple(dict.fromkeys((*action.agreed, FALLEN))))
        if isinstance(action, Narrated) and action.say:
            action = replace(action, speaker=action.speaker or row.entry.caller.name)
        # Redo the roll as its first caller, so that options left out get the same defaults.
        caller = row.entry.caller if self.correction.actor is None else replace(context.caller, gm=True)
        redo = Redo(row, await snapshot_of(context, row), caller)
        while True:
            try:
                return await play(context, action, redo)
            except Question as question:
                only = question.choices[0].request
                if len(question.choices) > 1 or not isinstance(only, Action):
                    raise RuleError(
                        f"Name it in /fix too: {listed((c.label for c in question.choices), 'or')}?"
                    ) from None
                action = only
            except RuleError as error:
                hidden = [one for one in context.game.foes if one.hidden and context.caller.gm and not caller.gm]
                if matches(self.correction.target or "", hidden):
                    cure = "A player's roll cannot reach a hidden foe. To make it yours, name the attacker with as."
                    raise RuleError(f"{error} {cure}") from None
                raise


def _used_a_power(entry: JournalEntry, game: Game) -> bool:
    """A heal in Hit boxes rolls no dice, and may have the wrong target all the same. A declaration is no use yet."""
    is_declared = game.fight and system_of(game).simultaneous
    return not is_declared and issubclass(REQUESTS.get(entry.request.partition(":")[0], Action), Attack)


@slash("undo")
def undo() -> Undo:
    """Take back the newest action. Repeat it to go further back"""
    return Undo()


@slash("fix")
def fix(
    who: Annotated[str | None, Option("Skill Combat: whose declaration", one(suggest.everyone))] = None,
    target: Annotated[str | None, Option("The right target", several(suggest.everyone))] = None,
    power: Annotated[str | None, Option("The right power", one(suggest.any_powers))] = None,
    damage: Damage = None,
    traits: Traits = None,
    bonus: Bonus = None,
    as_: Annotated[str | None, Option("Who really acted", one(suggest.everyone))] = None,
) -> Fix:
    """GM: redo the newest roll with the same dice"""
    correction = Correction(who=who, target=target, power=power, damage=damage, traits=traits, bonus=bonus, actor=as_)
    return Fix(correction=correction)
