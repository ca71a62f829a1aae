"""Playing a rules action: apply it, save the outcome, and only then reply."""

import asyncio
from dataclasses import dataclass, replace

from bot.replies.board import hubs, next_buttons, whose_turn
from bot.replies.presenter import presenter
from bot.replies.reply import CHANGED_CARDS, Button, Line, Message, Pieces, Reply, private
from bot.service import library
from bot.service.audiences import AudienceMessages, hide_unseen_dice, messages_for, rolled_for_gm
from bot.service.context import RequestContext
from bot.service.reveal import OpenRoll, Reveal
from bot.service.sizes import check_size
from bot.service.undo import Undo, game_before
from bot.service.visibility import fight_of
from bot.store import codec
from bot.store.offload import offload
from bot.store.records import DamageRecord, JournalEntry, JournalRow, Snapshot, Stored
from rules.actions.fight import FightEnded
from rules.actions.fighters import JoinFight, LeaveFight
from rules.actions.game import TurnOn
from rules.core.action import Action, Choice, Question, Record
from rules.core.events import Audience, Blow
from rules.core.game import Caller, Combatant, Game
from rules.core.names import listed
from rules.core.scenes import with_played
from rules.core.settings import SwitchedOff
from rules.core.targeting import InAnotherFight, usual
from rules.core.view import View
from rules.engine import Outcome, apply
from rules.errors import RuleError
from rules.systems import system_of
from rules.undoing import step_between


@dataclass(frozen=True)
class Redo:
    """The step that a fix replaces, and who is to take it this time."""

    row: JournalRow
    snapshot: Snapshot
    caller: Caller


async def play(context: RequestContext, action: Action, redo: Redo | None = None) -> Reply:
    """Apply an action to the game, commit the outcome, and return the reply. A `redo` replaces an earlier step."""
    before, to_gm, caller = context.stored, context.caller.gm, redo.caller if redo else context.caller
    start = (
        replace(before, game=await game_before(before, redo.snapshot), document=redo.snapshot.document)
        if redo
        else before
    )
    try:
        outcome, messages = await _work_out(context, start.here, action, caller, redo)
    except InAnotherFight as refusal:
        if isinstance(action, LeaveFight) and not redo:
            return await _leave_elsewhere(context, refusal.character)
        raise await _not_free(context, refusal.character, offer=not redo) from None
    except SwitchedOff as refusal:
        if redo or not to_gm:
            raise
        raise Question(str(refusal), [Choice(f"Turn on {refusal.switch}", TurnOn(name=refusal.switch))]) from None
    except RuleError as refusal:
        if not isinstance(refusal, Question) and (hint := await _wrong_place(context, start.here, action, caller)):
            raise RuleError(f"{refusal} {hint.text}") from None
        raise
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
    hint = await _wrong_place(context, start.here, action, caller)
    whole = with_played(start.game, start.scene, outcome.game) if step else start.game
    await context.commit(
        _entry(context, action, caller, outcome, messages),
        whole,
        snapshot=replace(await _snapshot(start, whole), remembered=edit.followed) if step else None,
        library=edit.new,
        asked=await edit.way_back(context) if edit.was_asked_for else None,
        undone=(redo.row.revision,) if redo else (),
    )

    _add_reveal_buttons(reply, context, outcome, messages)
    if hint:
        reply.private.add([hint, Line("What you did here is no part of that fight. To take a turn, play there.")])
    reply.private.add(library.what_play_changed(context, edit))
    if edit.was_asked_for:
        (reply.private or reply.public).add([library.take_back_button(context.stored.revision)])
    if step:
        _add_next_buttons(reply, context, action, before.here)
        reply.cards = _dropped_cards(before.here, context.game)
        reply.board = "changed" if outcome.game.fight or before.here.fight else ""
    return reply


async def _snapshot(before: Stored, after: Game) -> Snapshot:
    if not after.scenes:
        return Snapshot(before.document)
    step = step_between(before.game, after, before.scene)
    old, new = await offload(lambda: [codec.encode_game(game) for game in step], codec.is_large(before.here))
    return Snapshot(old, after=new)


async def _not_free(context: RequestContext, character: Combatant, offer: bool) -> RuleError:
    text = f"{(await fight_of(context, character)).text} Until that is over, their attacks and health belong there."
    if not (offer and context.caller.controls(character)):
        return RuleError(text)
    return Question(text, [Choice(f"Take {character.name} out of it", LeaveFight(who=character.id))])


async def _wrong_place(context: RequestContext, game: Game, action: Action, caller: Caller) -> Line | None:
    """Where the caller's character is fighting, if they act as in a fight where there is none."""
    if game.fight or not (action.fights and game.elsewhere.fighting) or caller.gm:
        return None
    one = usual(game, caller)
    return await fight_of(context, one) if one and one.id in context.game.elsewhere.fighting else None


async def _leave_elsewhere(context: RequestContext, character: Combatant) -> Reply:
    """Take a character out of another scene's fight, as a step of that scene. Nothing of it is shown here."""
    there = replace(context, stored=context.stored.at(context.game.elsewhere.fighting[character.id]), place=None)
    told = await play(there, LeaveFight(who=character.id))
    told.game, told.scene_channel = there.stored.key
    context.stored, context.committed = there.stored.at(context.stored.scene), True
    reply = private(Line(f"{character.name} has left that fight", "headline"))
    if character.id not in context.game.combatants:
        reply.private.add([Button(f"Bring {character.name} here", JoinFight(who=character.id), "main")])
    else:
        reply.private.add([Line("If that stood in the way of a command, give it again.", "hint")])
    reply.elsewhere = told
    return reply


async def _work_out(
    context: RequestContext, game: Game, action: Action, caller: Caller, redo: Redo | None
) -> tuple[Outcome, AudienceMessages]:
    """Apply the action and describe its outcome. Nothing is saved."""
    to_gm = context.caller.gm
    reuse = redo.row.entry.dice + redo.row.entry.spare if redo else ()
    recalled = await library.recall(context, action.recalls(), system_of(game).recalls * (action.record is Record.STEP))

    def work() -> tuple[Outcome, AudienceMessages]:
        outcome = hide_unseen_dice(apply(game, action, caller, context.random, reuse=reuse, library=recalled))
        if outcome.game.elsewhere.characters or codec.is_large(outcome.game):  # no other can be full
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


def _add_next_buttons(reply: Reply, context: RequestContext, action: Action, before: Game) -> None:
    """Offer the next turn, or between fights the hubs, and then Undo. An open card has buttons of its own."""
    public, players, fight = reply.public, View(context.game, gm=False), context.game.fight
    reply.private.buttons = [button for button in reply.private.buttons if button not in public.buttons]
    if public.card and public.card.state != "closed":
        return
    following: list[Button] = []
    if public and fight:
        public.add([] if any(line.section == "turn" for line in public.written) else [whose_turn(players)])
        following = list(next_buttons(players))
    elif public and (before.fight or not (public.buttons or action.fights)):
        following = hubs(character=True, gm=context.caller.gm or before.fight is not None)
    # After a button that only opens a panel, it needs no row of its own.
    undo = Button("Undo", Undo(revision=context.stored.revision), aside=not following)
    (public or reply.private).add([*following, undo])


def _dropped_cards(before: Game, after: Game) -> list[Message]:
    """The cards that a step has closed, such as a combo that was still open as the fight ended."""
    changed = (card for cards in CHANGED_CARDS for card in cards(View(after, gm=False), before))
    return [message for message in changed if message.card and message.card.state == "closed"]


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
