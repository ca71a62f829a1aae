"""Playing a rules action: apply it, save the outcome, and only then reply."""

import asyncio
from dataclasses import dataclass, replace

from bot.replies.board import fight_buttons
from bot.replies.presenter import presenter
from bot.replies.reply import Button, Line, Pieces, Reply
from bot.service import library
from bot.service.audiences import AudienceMessages, hide_unseen_dice, messages_for, rolled_for_gm
from bot.service.context import RequestContext
from bot.service.reveal import OpenRoll, Reveal
from bot.service.sizes import check_size
from bot.service.undo import Undo, game_of
from bot.store import codec
from bot.store.records import DamageRecord, JournalEntry, JournalRow, Snapshot
from rules.actions.fight import FightEnded
from rules.core.action import Action, Record
from rules.core.events import Audience, Blow
from rules.core.game import Caller, Game
from rules.core.names import listed
from rules.core.view import View
from rules.engine import Outcome, apply


@dataclass(frozen=True)
class Redo:
    """The step that a fix replaces, and who is to take it this time."""

    row: JournalRow
    snapshot: Snapshot
    caller: Caller


async def play(context: RequestContext, action: Action, redo: Redo | None = None) -> Reply:
    """Apply an action to the game, commit the outcome, and return the reply. A `redo` replaces an earlier step."""
    before, to_gm, caller = context.stored, context.caller.gm, redo.caller if redo else context.caller
    outcome, messages = await _work_out(context, action, caller, redo)
    secret_options = to_gm and (outcome.hide_options or not messages.public)
    reply = Reply(messages.public, messages.private, hide_options=secret_options or bool(rolled_for_gm(outcome)))
    if outcome.record is Record.READ:
        return reply
    if outcome.record is Record.PREPARATION:
        return await library.prepare(context, outcome.kept, messages.private)

    if context.gms != before.gms:
        for message in (messages.public, messages.full):
            message.add([Line(f"{caller.name} is now this game's GM.", keep=True)])
    step, edit = outcome.record is Record.STEP, await library.edit_for(context, outcome.kept)
    await context.commit(
        _entry(context, action, caller, outcome, messages),
        outcome.game,
        snapshot=Snapshot((redo.snapshot if redo else before).document, edit.followed) if step else None,
        library=edit.new,
        asked=await edit.way_back(context) if edit.was_asked_for else None,
        undone=(redo.row.revision,) if redo else (),
    )

    _add_reveal_buttons(reply, context, outcome, messages)
    reply.private.add(library.what_play_changed(context, edit))
    if edit.was_asked_for:
        (reply.private or reply.public).add([library.take_back_button(context.stored.revision)])
    if step:
        _add_next_buttons(reply, context)
        reply.board = "changed" if outcome.game.fight or before.game.fight else ""
    return reply


async def _work_out(
    context: RequestContext, action: Action, caller: Caller, redo: Redo | None
) -> tuple[Outcome, AudienceMessages]:
    """Apply the action and describe its outcome. Nothing is saved."""
    game, to_gm = await game_of(redo.snapshot) if redo else context.game, context.caller.gm
    reuse = redo.row.entry.dice + redo.row.entry.spare if redo else ()
    recalled = await library.recall(context, action.recalls())

    def work() -> tuple[Outcome, AudienceMessages]:
        outcome = hide_unseen_dice(apply(game, action, caller, context.random, reuse=reuse, library=recalled))
        if codec.is_large(outcome.game):  # no other can be full
            check_size(game, action, outcome, to_gm)
        return outcome, messages_for(outcome, to_gm, fixing=redo is not None)

    outcome, messages = await asyncio.to_thread(work)  # any action may turn out to roll thousands of dice
    if redo:
        dice = "the d20 rolled afresh" if outcome.afresh else "the same dice"
        for message in filter(None, (messages.public, messages.sealed, messages.full)):
            message.written.insert(0, Line(f"Correction by {context.invocation.name}, with {dice}:", keep=True))
        messages.public.add(_spared(context.game, game, outcome.game) if messages.public else ())
    return outcome, messages


def _entry(
    context: RequestContext, action: Action, caller: Caller, outcome: Outcome, messages: AudienceMessages
) -> JournalEntry:
    """The journal's entry. A roll that a member made for themselves has no copy for the GM."""
    step, for_gm = outcome.record is Record.STEP, rolled_for_gm(outcome)
    differs = (step or not messages.sealed) and messages.full.written != messages.public.written
    full = messages.full if differs else None
    return replace(
        context.journal_entry(action.for_journal(), messages.public, sealed=messages.sealed, full=full),
        caller=caller,
        kind="step" if step else "roll",
        for_gm=for_gm,
        dice=() if for_gm and not step else tuple(outcome.dice),  # even their number could tell on a blind roll
        spare=tuple(outcome.spare),
        final=outcome.final,
        damage=_damage_records(outcome, caller),
        ended=next((event.past for event, _ in outcome.told if isinstance(event, FightEnded)), None),
    )


def _add_reveal_buttons(reply: Reply, context: RequestContext, outcome: Outcome, messages: AudienceMessages) -> None:
    revision, for_gm = context.stored.revision, rolled_for_gm(outcome)
    if for_gm:
        reply.public.add([Button("Open", OpenRoll(revision=revision), "main")])
    if for_gm and not context.caller.gm:
        reply.private.add([Line("The GM opens it with a tap, and may reveal it.", "hint")])
    elif messages.sealed:
        reply.private.add([Button("Reveal", Reveal(revision=revision), "main")])


def _spared(mistaken: Game, before: Game, fixed: Game) -> Pieces:
    """Name those whose health the mistaken roll had changed, and the fix has put back."""
    players = View(fixed, gm=False)
    spared = [
        f"{one.name} ({presenter(players).health(players, one)})"
        for one in players.combatants
        if before.combatants.get(one.id, one).health == one.health != mistaken.combatants.get(one.id, one).health
    ]
    if spared:
        yield Line(f"Back as before: {listed(spared, most=5)}")


def _add_next_buttons(reply: Reply, context: RequestContext) -> None:
    """Offer the next turn and Undo, unless the reply is an open card, which has buttons of its own."""
    card = reply.public.card
    if card and card.state != "closed":
        return
    if reply.public:
        reply.public.add(fight_buttons(View(context.game, gm=False)))
    (reply.public or reply.private).add([Button("Undo", Undo(revision=context.stored.revision), aside=True)])


def _damage_records(outcome: Outcome, caller: Caller) -> tuple[DamageRecord, ...]:
    return tuple(
        DamageRecord(
            player=event.attacker.player or caller.id,
            attacker=event.attacker.name,
            points=event.points,
            unit=event.unit,
            crits=event.crits,
            audience="table" if audience is Audience.TABLE else "gm",
        )
        for event, audience in outcome.told
        if isinstance(event, Blow)
    )
