"""Reading a game's prepared encounters, and what undo would restore of its remembered foes."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial

from sqlalchemy import or_, select

from bot.store import codec
from bot.store.offload import LARGE, offload
from bot.store.store import REMEMBERED, Store
from bot.store.tables import encounters, snapshots
from rules.actions.encounters import Encounter
from rules.core.play import Bestiary


async def encounters_of(store: Store, game: int) -> dict[str, Encounter]:
    """A game's encounters, by folded name and in order. A damaged one has no foes."""
    found = {}
    for row in await store.read(select(encounters).where(encounters.c.game == game).order_by(encounters.c.key)):
        found[row.key] = Encounter(row.name)
        with suppress(codec.Damaged):
            found[row.key] = replace(codec.decode("encounter", Encounter, row.encounter), name=row.name)
    return found


async def snapshots_without(store: Store, game: int, keys: Collection[str]) -> dict[int, Bestiary]:
    """For each step that overwrote one of these remembered foes, by revision: the others that it overwrote."""
    if not keys:
        return {}
    holding = (snapshots.c.remembered.contains(json.dumps(key, ensure_ascii=False), autoescape=True) for key in keys)
    rows = select(snapshots.c.revision, snapshots.c.remembered).where(snapshots.c.game == game, or_(*holding))
    found: dict[int, Bestiary] = {}
    for revision, text in await store.read(rows):
        with suppress(codec.Damaged):
            foes = await offload(partial(codec.decode, "remembered", REMEMBERED, text), len(text) > LARGE)
            found[revision] = {key: foe for key, foe in foes.items() if key not in keys}
    return found
