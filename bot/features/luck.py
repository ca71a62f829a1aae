"""How lucky the dice in the journal have been. The reply is public, so it counts only what the table saw."""

from dataclasses import dataclass, field
from functools import partial

from bot.render.luck import luck_reply
from bot.render.presenter import presenter
from bot.render.reply import Reply
from bot.service.context import RequestContext, ServiceRequest
from bot.service.queues import render_in_thread
from bot.store.offload import offload
from bot.store.records import DamageRecord, JournalRow
from rules.actions.characters import Member
from rules.analysis.luck import Luck
from rules.core.game import Combatant
from rules.core.names import tidy
from rules.core.view import View
from rules.errors import RuleError
from rules.systems import SYSTEMS

MAX_ENTRIES = 10_000
MAX_DICE = 200_000


@dataclass
class _Count:
    """The dice and the damage records of one player, or of the whole table. Give it rows newest first."""

    player: int | None
    luck: Luck = field(default_factory=Luck)
    entered: int = 0
    records: list[DamageRecord] = field(default_factory=list)
    # Records wait here until their dice turn out to be the bot's. A fixed attack, or one that was resolved after its
    # round was rolled, got its dice in an earlier row.
    _waiting: list[DamageRecord] = field(default_factory=list)

    def read(self, row: JournalRow) -> None:
        """Count as much of the row as the table saw."""
        entry = row.entry
        dice = [die for die in entry.dice if not die.secret]
        records = [record for record in entry.feats if record.audience == "table"]
        # A secret roll stays out even once revealed, since people choose which ones to show.
        if entry.sealed or not entry.public or not (dice or records):
            return
        for die in dice:
            if self.player in (None, die.player):
                self.entered += die.origin == "entered"
                if die.origin == "rolled":
                    self.luck.add(die.sides, die.face)
        if not row.undone:
            self._waiting += [record for record in records if self.player in (None, record.player)]
        origins = {die.origin for die in entry.dice} if entry.kind == "step" else set()
        if origins == {"rolled"}:
            self.records += self._waiting
        if origins == {"rolled"} or "entered" in origins:
            self._waiting = []


def _best(records: list[DamageRecord], view: View) -> list[str]:
    """The lines on crits and the biggest hit, from records that are newest first. A tie goes to the older one."""
    if not records:
        return []
    lines = [f"Attacks with a crit: {sum(record.crits > 0 for record in records):,}"]
    # Hits and damage cannot be compared, so a game that has changed its system starts new records.
    unit = SYSTEMS[view.game.system].full_health(view.game, Combatant(0, "", "foes")).unit
    records = [record for record in reversed(records) if record.unit == unit and record.points]
    chain = max(records, key=lambda record: record.crits, default=None)
    if chain and chain.crits > 1:
        lines.append(f"Longest crit chain: {chain.crits}, by {chain.attacker}")
    if hit := max(records, key=lambda record: record.points, default=None):
        lines.append(f"Biggest hit: {presenter(view).amount(hit.points, hit.unit)}, by {hit.attacker}")
    return lines


@dataclass(frozen=True, kw_only=True)
class ShowLuck(ServiceRequest):
    """Show how the table's dice, or one player's, compare with fair ones."""

    tag = "luck"
    command = "/luck"
    heavy = True

    player: Member | None = None

    async def serve(self, context: RequestContext) -> Reply:
        count, entries, dice, notes = _Count(self.player.id if self.player else None), 0, 0, []
        async for row in context.store.history(context.stored.id):
            if entries >= MAX_ENTRIES or dice >= MAX_DICE:
                notes.append(f"Only the newest {entries:,} entries of the log were read.")
                break
            await offload(partial(count.read, row), len(row.entry.dice) > MAX_DICE // 100)
            entries, dice = entries + 1, dice + len(row.entry.dice)
        if count.entered:
            notes.append(f"Left out: {count.entered:,} {'die' if count.entered == 1 else 'dice'} entered by hand.")
        name = tidy(self.player.name) if self.player else ""
        if not count.luck.dice:
            raise RuleError(
                f"The bot has rolled no dice in the open {f'for {name} ' if name else ''}here yet, and dice entered "
                "by hand do not count. /attack or /roll makes a start."
            )
        whose, records = f"{name}'s" if name else "The table's", _best(count.records, context.view)
        return Reply(public=await render_in_thread(lambda: luck_reply(whose, count.luck, records, notes)))
