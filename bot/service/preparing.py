"""Saving preparation. It is no step and has no journal entry, so play cannot tell that it happened."""

from dataclasses import dataclass, field

from bot.replies.reply import Button, Line, Message, Reply, private
from bot.service.button_ids import button_id
from bot.service.context import RequestContext, ServiceRequest
from bot.service.questions import Answer
from bot.service.sizes import overwritten
from bot.store.encounters import encounters_of, snapshots_without
from bot.store.records import Asked, Encounters
from rules.actions.encounters import MAX_ENCOUNTERS
from rules.core.action import Action, Right
from rules.core.names import MAX_LISTED, fold, resembling
from rules.core.play import Bestiary
from rules.errors import RuleError

TAKE_BACK = "Take back"


@dataclass(frozen=True)
class Preparation:
    """Some remembered foes and encounters, by folded name. None stands for one that does not exist."""

    foes: Bestiary = field(default_factory=dict)
    encounters: Encounters = field(default_factory=dict)


async def recalled(context: RequestContext, action: Action) -> Bestiary:
    """The remembered foes that an action needs."""
    store, game, wanted = context.store, context.stored.id, action.recalls()
    found = await store.remembered(game, [fold(name) for name in wanted]) if wanted else {}
    if context.caller.gm and (typed := action.seeks()) and fold(typed) not in found:
        like = resembling(typed, await store.remembered_names(game))[:MAX_LISTED]
        return {**found, **await store.remembered(game, [fold(name) for name in like])} if like else found
    return found


async def _replaced(context: RequestContext, new: Preparation) -> Preparation:
    """What this preparation would replace. Refuses to go past the limits."""
    known = await encounters_of(context.store, context.stored.id) if new.encounters else {}
    if len(known) >= MAX_ENCOUNTERS and any(one and key not in known for key, one in new.encounters.items()):
        raise RuleError(f"A game holds at most {MAX_ENCOUNTERS} encounters. /encounter remove makes room.")
    return Preparation(await overwritten(context, new.foes), {key: known.get(key) for key in new.encounters})


async def _commit(context: RequestContext, new: Preparation, asked: Asked | None = None) -> None:
    """Save it, and take its foes out of the reach of /undo."""
    restoring = await snapshots_without(context.store, context.stored.id, new.foes.keys())
    await context.commit(None, remembered=new.foes, encounters=new.encounters, restoring=restoring, asked=asked)


async def prepare(context: RequestContext, new: Preparation, told: Message) -> Reply:
    """Save preparation, and reply with `told` and a button that takes it back."""
    reply = Reply(private=told, hide_options=True)
    if context.gms != context.stored.gms:
        reply.public.add([Line(f"{context.invocation.name} is now this game's GM.")])
    # Sheets do not fit in a button's id, so the way back is kept as a question with one answer.
    back = button_id(TakeBack(old=await _replaced(context, new), new=new), context.next_revision())
    await _commit(context, new, Asked(context.invocation.member, TAKE_BACK, ((TAKE_BACK, back),)))
    told.add([Button(TAKE_BACK, Answer(question=context.stored.revision, choice=0), aside=True)])
    return reply


@dataclass(frozen=True, kw_only=True)
class TakeBack(ServiceRequest):
    """Put back what one piece of preparation replaced, unless that has changed again since."""

    tag = "prepare.back"
    command = "that button"
    right = Right.GM
    writes = True

    old: Preparation
    new: Preparation

    async def serve(self, context: RequestContext) -> Reply:
        if await _replaced(context, self.old) != self.new:
            raise RuleError("That has been changed again since. Take back the later change first, or edit it.")
        left = {**await encounters_of(context.store, context.stored.id), **self.old.encounters}
        needed = {fold(band.name) for one in left.values() if one for band in one.foes}
        foes = {key: foe for key, foe in self.old.foes.items() if foe or key not in needed}
        await _commit(context, Preparation(foes, self.old.encounters))
        kept = [Line("The foe stays remembered, since an encounter has them.")] if foes != self.old.foes else []
        return private(Line("Taken back.", "headline"), *kept)
