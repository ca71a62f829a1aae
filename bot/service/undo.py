"""Taking the newest step back."""

from dataclasses import dataclass

from bot.replies.board import where_it_stands
from bot.replies.reply import CHANGED_CARDS, Button, Line, Message, Pieces, Reply, describe
from bot.service import library
from bot.service.context import RequestContext, ServiceRequest
from bot.store import codec
from bot.store.offload import LARGE, offload
from bot.store.records import UNDO_DEPTH, JournalEntry, JournalRow, Snapshot, Stored
from rules.core.action import REQUESTS
from rules.core.events import HealthStated
from rules.core.game import Game
from rules.core.names import listed
from rules.core.scenes import in_scene
from rules.core.view import View
from rules.errors import RuleError
from rules.undoing import Step, taken_back

_MOST_RESTATED = 5
NOTHING = f"There is nothing to undo. The newest {UNDO_DEPTH} actions can be taken back, and none before an import."


async def snapshot_of(context: RequestContext, row: JournalRow) -> Snapshot:
    """The game as it was before this step. Refuses if the step can no longer be undone."""
    snapshot = await context.store.snapshot(context.stored.id, row.revision)
    if snapshot is None:
        raise RuleError(NOTHING)
    return snapshot


async def game_before(stored: Stored, snapshot: Snapshot) -> Game:
    """The whole game without this step, its scene's newest. Refuses if another scene has built on it."""

    def work() -> Game:
        if not stored.game.scenes:
            return codec.decode_game(snapshot.document)
        step = Step(codec.decode_partial(snapshot.document), codec.decode_partial(snapshot.after))
        return taken_back(stored.game, stored.scene, step)

    return await offload(work, len(snapshot.document) > LARGE)


def step_name(entry: JournalEntry) -> str:
    """A step in a few words, for the GM. The headline of a private one may not say what it did."""
    title = entry.titles.gm or "something"
    request = REQUESTS.get(entry.request.partition(":")[0])
    if entry.titles.table or not (request and request.command.startswith("/")):
        return title
    return f"{entry.caller.name}'s {request.command} ({title})"


def _health_restored(undone: Game, view: View) -> Pieces:
    """The headline quotes health as it no longer is, so say how it stands now."""
    changed = [one for one in view.combatants if undone.combatants.get(one.id, one).health != one.health]
    for one in changed if len(changed) <= _MOST_RESTATED else ():
        yield from describe(HealthStated(one), view)


@dataclass(frozen=True, kw_only=True)
class Undo(ServiceRequest):
    """Take back the newest step. A button names its step, so that pressing it twice takes back only one."""

    tag = "undo"
    command = "/undo"
    writes = True

    revision: int | None = None

    async def serve(self, context: RequestContext) -> Reply:
        caller, stored = context.caller, context.stored
        steps = await context.store.journal.steps(stored.id, most=2, scene=stored.scene)
        if self.revision is not None and (not steps or steps[0].revision != self.revision):
            raise RuleError(
                "That is over: it was already undone, or is no longer the newest action. /undo takes back the newest."
            )
        if not steps:
            raise RuleError(NOTHING)
        row, entry = steps[0], steps[0].entry
        rolled = entry.final or any(not die.secret for die in entry.dice)  # a foe's recharge is no roll of theirs
        if not (caller.gm or caller.no_gm) and (entry.caller.id != caller.id or entry.caller.gm or rolled):
            raise RuleError(
                "A player can undo only their own action, if it is the newest and rolled no dice. Ask the GM."
            )
        snapshot = await snapshot_of(context, row)
        whole = await game_before(stored, snapshot)
        players = View(in_scene(whole, stored.scene), gm=False)

        seen = entry.titles.table if row.sealed else entry.titles.revealed or entry.titles.table
        elsewhere = entry.is_kept_from(context.invocation.channel)
        seen, name = ("", "an action in a private thread") if elsewhere else (seen, step_name(entry))
        full = Message([Line(f"Undone: {name}", "headline")])
        public = Message([Line(f"Undone: {seen}", "headline")] if seen else [])
        if public:
            public.add(_health_restored(context.game, players))
            public.add(where_it_stands(players))
        else:
            full.add(_health_restored(context.game, View(players.game, caller.gm)))
        reply = Reply(public, Message() if public else full, board="changed")
        reply.cards = [card for cards in CHANGED_CARDS for card in cards(players, context.game)]
        if caller.gm or caller.no_gm:
            (public or full).add(Button("Undo more", Undo(revision=older.revision)) for older in steps[1:])
        undoing = context.journal_entry(self, public, full=full)
        own = await context.store.question(context.stored.id, row.revision)  # the step's own Take back
        left = await library.left_by_undo(context, snapshot.remembered)
        back = await left.way_back(context) if left.new else None
        await context.commit(undoing, whole, undone=(row.revision,), asked=back)
        if back:
            names = listed(foe.name for key in left.new.foes if (foe := left.new.foes[key] or left.old.foes[key]))
            stays = Line(f"What that did to the remembered {names} stays, unless you tap Take back.", "hint")
            reply.private.add([stays, library.take_back_button(context.stored.revision)])
        elif own and own.member == caller.id:
            stays = Line("The foes that it saved stay remembered, unless you tap Take back.", "hint")
            reply.private.add([stays, library.take_back_button(row.revision)])
        reply.private.add(library.offer_update(context.game, left.spared))
        return reply
