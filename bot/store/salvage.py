"""Mending a game with scenes: a part that cannot be read is taken from the newest snapshot that has it."""

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import select

from bot.store import codec
from bot.store.parts import CHARACTER, SCENE, decode_part
from bot.store.records import UNDO_DEPTH
from bot.store.store import Store
from bot.store.tables import snapshots
from rules.core.game import HOME, Combatant, Game, Scene
from rules.core.names import counted
from rules.core.scenes import scene_of, with_scene
from rules.undoing import Step


async def _steps(store: Store, game: int) -> AsyncIterator[tuple[int, Step]]:
    """Each readable step with its scene, newest first."""
    query = select(snapshots).where(snapshots.c.game == game)
    async for page in store.database.pages(query, [snapshots.c.revision], 10, backwards=True):
        for row in page:
            with suppress(codec.Damaged):
                yield row.slot // UNDO_DEPTH, Step(codec.decode_partial(row.document), codec.decode_partial(row.after))


async def salvage(store: Store, game: int) -> tuple[Game, list[str]] | None:
    """The game, and what it has lost, in words that name no scene. None if it has no scenes, or is past mending."""
    row, pieces = await store.rows(game)
    parts = {(piece.kind, piece.key): codec.unless_damaged(game, decode_part, piece) for piece in pieces}
    head = codec.unless_damaged(game, codec.decode_partial, row.document) if parts else None
    if parts and head is None:
        parts[SCENE, HOME] = None
    scenes_lost = sum(kind == SCENE and part is None for (kind, _), part in parts.items())
    async for number, (before, after) in _steps(store, game):
        if all(parts.values()):
            break
        head = head or Game(after.system, None, after.settings, counters=after.counters, last_id=after.last_id)
        for kind, key in [place for place, part in parts.items() if part is None]:
            if kind == CHARACTER:
                parts[kind, key] = after.combatants.get(key)
            elif key == number:
                parts[kind, key] = scene_of(before, number)
    if head is None:
        return None

    characters = {key: part for (_, key), part in parts.items() if isinstance(part, Combatant)}
    order = [key for key in head.order if key in characters] + sorted(characters.keys() - set(head.order))
    whole = replace(head, combatants=dict(sorted({**head.combatants, **characters}.items())), order=tuple(order))
    for (kind, key), part in sorted(parts.items()):
        if kind == SCENE:
            scene = part if isinstance(part, Scene) else Scene(closed=True)
            if scene.fight and scene.fight.fighters is not None:
                left = tuple(one for one in scene.fight.fighters if one in characters)
                scene = replace(scene, fight=replace(scene.fight, fighters=left))
            whole = with_scene(whole, key, scene)
    gone = sum(kind == CHARACTER and part is None for (kind, _), part in parts.items())
    losses = [f"the newest action in {counted(scenes_lost, 'scene')}"] * bool(scenes_lost)
    losses += [counted(gone, "character")] * bool(gone)
    with suppress(codec.Damaged):
        return codec.playable(whole), losses
    return None
