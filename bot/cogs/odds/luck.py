"""How lucky the dice in the journal have been. The reply is public, so it counts only what the table saw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from bot.replies.chart import BAND, BLUE, INK, Bar, Panel, chart
from bot.replies.presenter import presenter
from bot.replies.reply import File, Line, Pieces, Reply
from bot.service.context import RequestContext, ServiceRequest
from bot.service.queues import render_in_thread
from bot.store.offload import offload
from bot.store.records import DamageRecord, JournalRow
from rules.actions.characters import Member
from rules.analysis.luck import FEWEST_DICE, Luck, Size, usual_count
from rules.core.game import Combatant
from rules.core.names import tidy
from rules.core.view import View
from rules.errors import RuleError
from rules.systems import SYSTEMS

MAX_ENTRIES = 10_000
MAX_DICE = 200_000
_ORDINARY = "ordinary luck"
_NOTABLE, _SUSPECT = 0.05, 0.001
_MOST_LISTED, _MOST_CHARTED = 7, 3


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
        records = [record for record in entry.damage if record.audience == "table"]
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
        async for row in context.store.journal.history(context.stored.id, scene=context.stored.scene):
            if entries >= MAX_ENTRIES or dice >= MAX_DICE:
                notes.append(f"Only the newest {entries:,} entries of the log were read.")
                break
            if row.entry.is_kept_from(context.invocation.channel):  # the reply is public
                continue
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


def _how_often(chance: float) -> str:
    if chance < 1e-6:
        return "less than once in a million"
    return f"about 1 time in {float(f'{1 / chance:.2g}'):,.0f}"


def _verdict(luck: Luck) -> tuple[str, str]:
    """Return a short verdict on the dice, and the reason for it."""
    dice = f"{luck.dice:,} {'die' if luck.dice == 1 else 'dice'}"
    if luck.dice < FEWEST_DICE:
        return "too few to tell", f"Only {dice} so far. Under {FEWEST_DICE}, fair dice can look like anything."
    high, uneven = luck.lean > 0, luck.most_uneven()
    stray = f"Fair dice stray this far {_how_often(luck.rarity)}."
    if luck.rarity < _SUSPECT:
        return f"very unusually {'high' if high else 'low'}", f"{dice}. {stray} See whether it lasts."
    if uneven and uneven[1] < _SUSPECT:
        spread = f"Fair dice spread as unevenly as the d{uneven[0].sides} {_how_often(uneven[1])}."
        return "very unusually uneven", f"{dice}. {spread} See whether it lasts."
    if luck.rarity < _NOTABLE:
        return f"running {'hot' if high else 'cold'}", f"{dice}. {stray} That is luck, and no sign of unfair dice."
    return _ORDINARY, f"{dice}, higher than {luck.luckier_than:.0%} of fair runs of that length."


def _summary(size: Size) -> str:
    rolls = f"{size.rolls:,} roll{'s' if size.rolls > 1 else ''}"
    return f"d{size.sides}: {rolls}, average {size.mean:,.1f} (fair {size.fair_mean:,.1f})"


def _panel(size: Size, first: bool) -> Panel:
    bins = size.bins()
    usual = {chance: usual_count(size.rolls, chance) for chance in {one.chance for one in bins}}
    bars = [Bar(one.seen, BLUE, f"{one.last:,}", one.chance * size.rolls, usual[one.chance]) for one in bins]
    key = [(BLUE, "times rolled"), (INK, "fair average"), (BAND, "usual for fair dice")] if first else []
    caption = "Each bar counts the faces up to its number" if len(bins) < size.sides else ""
    return Panel(_summary(size), bars, key, caption, height=370 + (52 if first else 0) + (42 if caption else 0))


def _alt(sizes: Sequence[Size]) -> Iterator[str]:
    yield "Bar charts of how often each face came up, against fair dice."
    for size in sizes:
        bins = size.bins()
        what = "each face" if len(bins) == size.sides else "each tenth of the faces"
        yield f"{_summary(size)}. Rolls of {what}, from the lowest: {', '.join(str(one.seen) for one in bins)}."


def luck_reply(whose: str, luck: Luck, records: Sequence[str], notes: Sequence[str]) -> Pieces:
    verdict, reason = _verdict(luck)
    yield Line(f"{whose} dice: {verdict}", "headline")
    yield Line(reason)
    sizes = luck.sizes
    yield from (Line(_summary(size)) for size in sizes[:_MOST_LISTED])
    if rest := sizes[_MOST_LISTED:]:
        yield Line(f"Other sizes: {sum(size.rolls for size in rest):,} more")
    yield from map(Line, records)
    if verdict is _ORDINARY:
        notes = [f"A bias under {luck.unseen_bias:.2g} on a d20 would not show in this many dice.", *notes]
    if notes:
        yield Line(" ".join(notes), "hint")
    charted = sizes[:_MOST_CHARTED]
    yield File("luck.png", chart([_panel(size, size is sizes[0]) for size in charted]), " ".join(_alt(charted)))
