"""Reading the library for an action, and saving changes to it. Undo never touches it; Take back does."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from zlib import crc32

from bot.replies.phrases import foe_line
from bot.replies.reply import Button, Line, Message, Pieces, Reply, private
from bot.service.button_ids import button_id
from bot.service.context import RequestContext, ServiceRequest
from bot.service.questions import Answer
from bot.store import codec
from bot.store.offload import offload
from bot.store.records import Asked
from rules.core.action import Choice, Question, Right
from rules.core.game import Game
from rules.core.library import KINDS, Band, Encounter, Entry, Foe, Library, Lookup
from rules.core.limits import MAX_REMEMBERED_BYTES
from rules.core.names import MAX_LISTED, fold, listed, resembling
from rules.core.random_table import RandomTable, check_links
from rules.errors import RuleError
from rules.powers.system import System

TAKE_BACK = "Take back"
MANY = 50  # entries, which take a few milliseconds to handle


def _keys(names: Sequence[str | None]) -> list[str] | None:
    return None if None in names else [fold(name or "") for name in names]


async def recall(context: RequestContext, lookups: Sequence[Lookup], usual: tuple[Lookup, ...] = ()) -> Library:
    """The entries that an action needs. The `usual` ones, which every step needs, are read only once."""
    shelves, game, found = context.store.library, context.stored.id, Library()
    for kind in dict.fromkeys(lookup.kind for lookup in lookups):
        names = [lookup.name for lookup in lookups if lookup.kind is kind]
        keys = await offload(partial(_keys, names), len(names) > MANY)
        found.shelf(kind).update(await shelves.get(game, kind, keys))
    for kind, name, or_similar in lookups:
        if or_similar and name and context.caller.gm and fold(name) not in found.shelf(kind):
            known = await shelves.names(game, kind)
            like = await offload(partial(resembling, name, known), len(known) > MANY)
            found.shelf(kind).update(await shelves.get(game, kind, [fold(one) for one in like[:MAX_LISTED]]))
    sought = set(found.tables)
    while named := {key for table in found.tables.values() if table for key in table.named} - sought:
        found.tables.update(await shelves.get(game, RandomTable, named))
        sought |= named
    if usual:
        if usual not in (held := context.stored.recalled):
            held[usual] = await recall(context, usual)
        for kind, key, entry in held[usual].items():
            found.shelf(kind)[key] = entry
    return found


@dataclass(frozen=True)
class Edit:
    """A change to the library: the entries that differ, as they are and as they will be."""

    old: Library = field(default_factory=Library)
    new: Library = field(default_factory=Library)
    spared: list[Foe] = field(default_factory=list)  # prepared foes that play or its undoing would have changed

    @property
    def followed(self) -> dict[str, Foe | None]:
        """The foes that only follow play, as they were."""
        return {key: self.old.foes[key] for key, foe in self.new.foes.items() if foe and foe.from_play}

    @property
    def was_asked_for(self) -> bool:
        """Whether it holds more than foes that follow play."""
        return bool(replace(self.new, foes={}) or self.new.foes.keys() - self.followed.keys())

    async def way_back(self, context: RequestContext) -> Asked:
        """Take back, to be committed as a question, since no button could hold it."""
        stored, back = context.next_revision(), TakeBack(old=self.old, new=self.new)
        choice = await offload(lambda: button_id(back, stored), len(self.new.foes) > MANY or bool(self.new.tables))
        return Asked(context.invocation.member, TAKE_BACK, ((TAKE_BACK, choice),))


def take_back_button(revision: int) -> Button:
    """The button for the way back that was committed at this revision."""
    return Button(TAKE_BACK, Answer(question=revision, choice=0), aside=True)


async def _as_it_is(context: RequestContext, entries: Library) -> Library:
    """What the library now has under the same keys."""
    now = Library()
    for kind in KINDS:
        if keys := entries.shelf(kind).keys():
            found = await context.store.library.get(context.stored.id, kind, keys)
            now.shelf(kind).update({key: found.get(key) for key in keys})
    return now


async def edit_for(context: RequestContext, wanted: Library) -> Edit:
    """What saving these entries would change. Play never changes a prepared foe. Refuses to go past the limits."""
    now, edit = await _as_it_is(context, wanted), Edit()
    for kind, key, new in wanted.items():
        old = now.shelf(kind)[key]
        if isinstance(new, Foe) and new.from_play and old and not old.from_play:
            edit.spared.extend([old] if new.sheet.unhidden() != old.sheet.unhidden() else [])
        elif new != old or new is None:  # a damaged entry reads as None, and can be removed
            edit.old.shelf(kind)[key], edit.new.shelf(kind)[key] = old, new
    await _check_limits(context, edit)
    return edit


async def _check_limits(context: RequestContext, edit: Edit) -> None:
    """Only growth is refused, so a library that is over a limit can still shrink. Tables must make no loop."""
    for kind, (_, noun, most, cure) in KINDS.items():
        if not edit.new.shelf(kind):
            continue
        old, new = ([*filter(None, side.shelf(kind).values())] for side in (edit.old, edit.new))
        count, size = await context.store.library.size(context.stored.id, kind)
        if len(new) > len(old) and count + len(new) - len(old) > most:
            raise RuleError(f"A game holds at most {most:,} {noun}s. {cure}")
        was, now = [await offload(partial(codec.size, kind, some), len(some) > MANY) for some in (old, new)]
        if now > was and size + now - was > MAX_REMEMBERED_BYTES:
            raise RuleError(f"A game holds at most {MAX_REMEMBERED_BYTES // 10**6} MB of {noun}s. {cure}")
    if any(edit.new.tables.values()):
        tables = {**await context.store.library.get(context.stored.id, RandomTable), **edit.new.tables}
        left = {key: table for key, table in tables.items() if table}
        await asyncio.to_thread(check_links, left, edit.new.tables)


async def prepare(context: RequestContext, wanted: Library, told: Message) -> Reply:
    """Save entries, and reply with `told` and Take back. It has no journal entry, so play cannot tell it happened."""
    reply, edit = Reply(private=told, hide_options=True), await edit_for(context, wanted)
    if context.gms != context.stored.gms:
        reply.public.add([Line(f"{context.invocation.name} is now this game's GM.")])
    back = await edit.way_back(context) if edit.new else None
    told.add(await _effect_on_encounters(context, edit))
    await context.commit(None, library=edit.new, asked=back)
    told.add([take_back_button(context.stored.revision)] if back else [])
    return reply


async def _bands_after(context: RequestContext, change: Library) -> list[tuple[Encounter, Band]]:
    """Every band of the game's encounters, as this change will leave them."""
    encounters = {**await context.store.library.get(context.stored.id, Encounter), **change.encounters}
    return [(one, band) for one in encounters.values() if one for band in one.foes]


async def _effect_on_encounters(context: RequestContext, edit: Edit) -> list[Line]:
    changed = [(old, new) for key, old in edit.old.foes.items() if old and (new := edit.new.foes[key])]
    lines = []
    if names := listed(new.name for old, new in changed if old.sheet != new.sheet):
        lines.append(Line(f"This changes the remembered {names} in every encounter, but none in play.", "hint"))
    if shown := {new.key for old, new in changed if "hidden" in old.sheet.tags and "hidden" not in new.sheet.tags}:
        bands = await _bands_after(context, edit.new)
        if hiding := listed(one.name for one, band in bands if band.hidden and fold(band.name) in shown):
            lines.append(Line(f"They are still hidden in {hiding}, until /encounter add with stats:no hidden.", "hint"))
    return lines


def what_play_changed(context: RequestContext, edit: Edit) -> Pieces:
    """Tell the GM which remembered foes have followed a step, and offer to make a prepared one follow."""
    new = {key: foe for key, foe in edit.new.foes.items() if foe}
    if changed := [new[key].name for key, old in edit.followed.items() if old]:
        yield Line(f"The remembered sheet of {listed(changed)} changes too, for later fights.", "hint")
    yield from offer_update(context.game, edit.spared)


def offer_update(game: Game, prepared: Sequence[Foe]) -> Pieces:
    """Say that these prepared foes did not follow play, with a button for each that is in play."""
    if prepared:
        yield Line(f"What you prepared for {listed(foe.name for foe in prepared)} stays as it was.", "hint")
    for foe in prepared[:MAX_LISTED]:
        if ids := [one.id for one in game.foes if fold(one.group) == foe.key]:
            yield Button(f"Update the prepared {foe.name}", UpdatePrepared(foe=max(ids), over=_checksum(foe)))


def _checksum(foe: Foe) -> int:
    return crc32(repr(foe.sheet).encode())


async def left_by_undo(context: RequestContext, before: Mapping[str, Foe | None]) -> Edit:
    """The change that an undone step made to the remembered foes. Any that the GM has prepared since are spared."""
    edit = Edit()
    for key, now in (await _as_it_is(context, Library(foes=dict(before)))).foes.items():
        was = before[key]
        if now and not now.from_play and (not was or was.from_play):
            edit.spared.extend([now] if was and was.sheet != now.sheet else [])
        elif now != was:
            edit.old.foes[key], edit.new.foes[key] = was, now
    return edit


@dataclass(frozen=True, kw_only=True)
class UpdatePrepared(ServiceRequest):
    """Give a prepared foe the sheet of one in play. It comes in hidden if it did before."""

    tag = "foe.update"
    command = "that button"
    right = Right.GM
    writes = True

    foe: int
    over: int  # a checksum of the prepared sheet that the GM means to replace

    def consumes(self, game: Game, system: System) -> object:
        return [one.group for one in game.foes if one.id == self.foe]

    async def serve(self, context: RequestContext) -> Reply:
        one = context.game.combatants[self.foe]
        old = (await recall(context, [Lookup(Foe, one.group)])).foes.get(fold(one.group)) or Foe(one.group, one.sheet)
        new = Foe.of(old.name, Band(old.name, hidden="hidden" in old.sheet.tags).arriving(one.sheet.unhidden()))
        if _checksum(old) not in (self.over, _checksum(new)):
            raise Question(
                f"The prepared {old.name} has been changed since this button was made. Replace it all the same?",
                [Choice("Replace it", replace(self, over=_checksum(old)))],
            )
        told = Message([Line(f"The prepared {old.name} now has the whole sheet of the one in play", "headline")])
        told.add([foe_line(context.view, "Now", new.sheet), foe_line(context.view, "Before", old.sheet)])
        return await prepare(context, Library.of([new]), told)


@dataclass(frozen=True, kw_only=True)
class TakeBack(ServiceRequest):
    """Put back what one change to the library replaced, unless that has changed again since."""

    tag = "prepare.back"
    command = "that button"
    writes = True

    old: Library
    new: Library

    async def serve(self, context: RequestContext) -> Reply:
        if replace(self.old, rolls={}):
            Right.GM.check(context.caller, self.command)
        now = await _as_it_is(context, self.new)
        if later := [(kind, key) for kind, key, entry in self.new.items() if entry != now.shelf(kind)[key]]:
            cure = "Take back the later change first, or edit it."
            raise RuleError(f"What that did to {self._names(later)} has been changed again since. {cure}")
        needed = {fold(band.name) for _, band in await _bands_after(context, self.old)}
        foes = {key: foe for key, foe in self.old.foes.items() if foe or key not in needed}
        edit = Edit(self.new, replace(self.old, foes=foes))
        await _check_limits(context, edit)
        await context.commit(None, library=edit.new)
        kept = [foe.name for key, foe in self.new.foes.items() if foe and key not in foes]
        staying = [Line(f"Still remembered, since an encounter has them: {listed(kept)}.")] if kept else []
        what = self._names((kind, key) for kind, key, _ in self.new.items())
        return private(Line(f"Taken back: the change to {what}", "headline"), *staying)

    def _names(self, places: Iterable[tuple[type[Entry], str]]) -> str:
        entries = (self.new.shelf(kind)[key] or self.old.shelf(kind)[key] for kind, key in places)
        return listed(entry.name for entry in entries if entry) or "a damaged entry"
