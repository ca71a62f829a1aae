"""Playing a rules action: apply it, work out who is told what, save it, and only then reply."""

import asyncio
from collections import deque
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Literal

from bot.render.board import fight_buttons
from bot.render.phrases import provenance
from bot.render.presenter import presenter
from bot.render.reply import Button, Line, Message, Pieces, Reply, describe
from bot.service.button_ids import decode_request
from bot.service.context import RequestContext, ServiceRequest
from bot.service.preparing import Preparation, prepare, recalled
from bot.service.reveal import OpenRoll, Reveal
from bot.service.sizes import check_size, overwritten
from bot.service.undo import Undo, game_of
from bot.store import codec
from bot.store.offload import LARGE
from bot.store.records import DamageRecord, JournalRow, Snapshot
from rules.actions.fight import FightEnded
from rules.actions.roll import RollDice, SaveRoll
from rules.actions.showing import FOR_THE_GM
from rules.core.action import Action, Record
from rules.core.events import Audience, Blow
from rules.core.game import Caller, Game
from rules.core.names import listed
from rules.core.view import View
from rules.engine import Outcome, apply
from rules.errors import RuleError
from rules.powers.system import System

_QUICK_DICE = 500
_QUICK_FOES = 10


@dataclass(frozen=True)
class Redo:
    """The step that a fix replaces, and who is to take it this time."""

    row: JournalRow
    snapshot: Snapshot
    caller: Caller


@dataclass
class AudienceMessages:
    """An outcome, as each audience reads it."""

    public: Message
    sealed: Message  # as players will read it once it is revealed
    full: Message  # all of it, as the GM reads it
    private: Message  # for the caller


class _NotQuick(Exception):
    """An action has turned out too large for the event loop, and is to be worked out in a thread."""


class _Draws(Random):
    """Random faces that can be drawn a second time, so that starting an action again rerolls nothing."""

    def __init__(self, source: Random) -> None:
        self.hurried = True
        self._source = source
        self._drawn: deque[int] = deque()

    def start_again(self) -> None:
        self.hurried = False

    def randrange(self, *bounds: Any, **named: Any) -> int:
        if not self.hurried:
            return self._drawn.popleft() if self._drawn else self._source.randrange(*bounds, **named)
        if len(self._drawn) >= _QUICK_DICE:
            raise _NotQuick
        self._drawn.append(self._source.randrange(*bounds, **named))
        return self._drawn[-1]


async def play(context: RequestContext, action: Action, redo: Redo | None = None) -> Reply:
    """Apply an action to the game, commit the outcome, and return the reply. A `redo` replaces an earlier step."""
    stored, to_gm = context.stored, context.caller.gm
    document = redo.snapshot.document if redo else stored.document
    game = await game_of(redo.snapshot) if redo else stored.game
    caller = redo.caller if redo else context.caller
    reuse = redo.row.entry.dice + redo.row.entry.spare if redo else ()
    bestiary = await recalled(context, action)

    draws = _Draws(context.random)

    def work_out() -> tuple[Outcome, AudienceMessages]:
        outcome = _hide_unseen_dice(apply(game, action, caller, draws, reuse=reuse, bestiary=bestiary))
        if draws.hurried and codec.is_large(outcome.game):
            raise _NotQuick
        if not draws.hurried:  # a game that is not large cannot be full
            check_size(game, action, outcome, to_gm)
        return outcome, _messages_for(outcome, to_gm, fixing=redo is not None)

    try:
        if len(document) > LARGE or len(reuse) > _QUICK_DICE or len(action.recalls()) > _QUICK_FOES:
            raise _NotQuick
        outcome, messages = work_out()
    except _NotQuick:
        draws.start_again()
        outcome, messages = await asyncio.to_thread(work_out)
    for_gm = _for_gm(outcome)
    hide_options = bool(for_gm) or (to_gm and (outcome.hide_options or not messages.public))
    reply = Reply(messages.public, messages.private, hide_options=hide_options)
    if outcome.record is Record.READ:
        return reply
    if outcome.record is Record.PREPARATION:
        return await prepare(context, Preparation(outcome.remembered), messages.private)

    for message in (messages.public, messages.sealed, messages.full) if redo else ():
        if message:
            dice = "the d20 rolled afresh" if outcome.afresh else "the same dice"
            message.written.insert(0, Line(f"Correction by {context.invocation.name}, with {dice}:", keep=True))
    if redo and messages.public:
        messages.public.add(_spared(stored.game, game, outcome.game))
    if context.gms != stored.gms:
        for message in (messages.public, messages.full):
            message.add([Line(f"{caller.name} is now this game's GM.", keep=True)])
    step = outcome.record is Record.STEP
    full = messages.full if step and messages.full.written != messages.public.written else None
    entry = replace(
        context.journal_entry(action, messages.public, sealed=messages.sealed, full=full),
        caller=caller,
        kind="step" if step else "roll",
        for_gm=for_gm,
        dice=() if for_gm and not step else tuple(outcome.dice),  # even their number could tell on a blind roll
        spare=tuple(outcome.spare),
        final=outcome.final,
        feats=_damage_records(outcome, caller),
        ended=next((event.past for event, _ in outcome.told if isinstance(event, FightEnded)), None),
    )
    await context.commit(
        entry,
        outcome.game,
        snapshot=Snapshot(document, await overwritten(context, outcome.remembered)) if step else None,
        remembered=outcome.remembered,
        undone=(redo.row.revision,) if redo else (),
    )
    if for_gm:
        reply.public.add([Button("Open", OpenRoll(revision=context.stored.revision), "main")])
    if for_gm and not to_gm:
        reply.private.add([Line("The GM opens it with a tap, and may reveal it.", "hint")])
    elif messages.sealed:
        reply.private.add([Button("Reveal", Reveal(revision=context.stored.revision), "main")])
    if isinstance(action, RollDice) and outcome.dice and not action.rolled:
        shown = reply.private if messages.sealed else reply.public
        shown.add([Button("Roll again", RollAgain(revision=context.stored.revision))])
    if step:
        _add_next_buttons(reply, context)
        reply.board = "changed" if outcome.game.fight or stored.game.fight else ""
    return reply


@dataclass(frozen=True, kw_only=True)
class RollAgain(ServiceRequest):
    """Repeat the /roll that was saved at this revision, which may be too long for a button's id."""

    tag = "roll.again"
    command = "Roll again"
    needs_game = False
    writes = True

    revision: int

    def consumes(self, game: Game, system: System) -> object:
        return system.turn_key(game)

    async def serve(self, context: RequestContext) -> Reply:
        row = await context.store.row(context.stored.id, self.revision)
        old = row and decode_request(row.entry.request)
        if not (row and isinstance(old, RollDice) and row.entry.caller.id == context.caller.id):
            raise RuleError("That is someone else's roll. /roll makes one of your own.")
        label = old.label or (old.name if isinstance(old, SaveRoll) else None)
        return await play(context, RollDice(expression=old.expression, label=label, secret=old.secret, show=old.show))


def _for_gm(outcome: Outcome) -> Literal["", "shared", "blind"]:
    audiences = {audience for _, audience in outcome.told}
    return "blind" if Audience.BLIND in audiences else "shared" if Audience.SHARED in audiences else ""


def _messages_for(outcome: Outcome, to_gm: bool, fixing: bool) -> AudienceMessages:
    """Describe the outcome's events to each audience that may hear them. `to_gm` says that the caller is a GM."""
    players, gm = View(outcome.game, gm=False), View(outcome.game, gm=True)
    own = gm if to_gm else players
    gms_only = (Audience.GM, Audience.BLIND) if to_gm else ()
    audiences = {audience for _, audience in outcome.told}

    def message(view: View, *hearing: Audience) -> Message:
        return Message.of(piece for event, to in outcome.told if to in hearing for piece in describe(event, view))

    messages = AudienceMessages(
        public=message(players, Audience.TABLE),
        sealed=message(players, Audience.SEALED, *FOR_THE_GM),
        full=message(gm, Audience.TABLE, Audience.GM, Audience.SEALED, *FOR_THE_GM),
        private=message(own, Audience.SEALED, Audience.SHARED, Audience.CALLER, *gms_only),
    )
    if to_gm and outcome.hide_options and audiences <= {Audience.TABLE}:
        messages.private = message(gm, Audience.TABLE)
    elif to_gm:
        secrets = (event for event, to in outcome.told if to is Audience.TABLE and event.keeps_a_secret)
        messages.private.add(piece for event in secrets for piece in describe(event, gm))
    showing_dice = (
        [(messages.sealed, players), (messages.private, own)] if messages.sealed else [(messages.public, players)]
    )
    for part, view in [*showing_dice, (messages.full, gm)]:
        if part:
            part.add(provenance(view, outcome.dice, outcome.spare, fixing))
    return messages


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


def _hide_unseen_dice(outcome: Outcome) -> Outcome:
    """Keep the dice of an attack that the table did not see secret: all of them, unless the rules marked which."""
    unseen = any(isinstance(event, Blow) and audience is not Audience.TABLE for event, audience in outcome.told)
    if not unseen or any(die.secret for die in outcome.dice):
        return outcome
    return replace(
        outcome,
        dice=[die._replace(secret=True) for die in outcome.dice],
        spare=[die._replace(secret=True) for die in outcome.spare],
    )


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
