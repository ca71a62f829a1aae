"""A game with scenes, as many documents, so that an action writes only what it has changed.

Each character and each scene is a part. The game's own row keeps the rest. A game with no scenes has no parts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from bot.store import codec
from bot.store.records import Stored
from rules.core.game import Combatant, Game, Scene

CHARACTER, SCENE = "character", "scene"


class Part(NamedTuple):
    """A character or a scene to save. With no `value`, it is to be removed."""

    kind: str
    key: int
    value: Combatant | Scene | None
    depth: int = 0  # a scene's steps that are not undone

    def encoded(self) -> str:
        return codec.encode(self.kind, type(self.value), self.value)


def head(game: Game) -> Game:
    """What the game's own row holds."""
    return replace(game, combatants={one.id: one for one in game.foes}, scenes={}) if game.scenes else game


def changed(before: Stored | None, after: Stored) -> Iterator[Part]:
    """The parts that differ. With no `before`, that is all of them."""
    old, new = before.game if before and before.game.scenes else Game(), after.game
    if not new.scenes:
        return
    for key in new.order:
        if new.combatants[key] is not old.combatants.get(key):
            yield Part(CHARACTER, key, new.combatants[key])
    yield from (Part(CHARACTER, key, None) for key in old.order if key not in new.combatants)
    for key, scene in new.scenes.items():
        depth = after.depths.get(key, 0)
        if scene is not old.scenes.get(key) or (before and depth != before.depths.get(key, 0)):
            yield Part(SCENE, key, scene, depth)


def decode_part(row: Any) -> Combatant | Scene:
    """Raises Damaged."""
    return (
        codec.decode(SCENE, Scene, row.document)
        if row.kind == SCENE
        else codec.decode(CHARACTER, Combatant, row.document)
    )


def assembled(document: str, rows: Sequence[Any]) -> Game:
    """The whole game, from its own row's document and the rows of its parts. Raises Damaged."""
    if not rows:
        return codec.decode_game(document)
    game, parts = codec.decode_partial(document), [(row.key, decode_part(row)) for row in rows]
    combatants = dict(game.combatants) | {key: part for key, part in parts if isinstance(part, Combatant)}
    scenes = {key: part for key, part in parts if isinstance(part, Scene)}
    return codec.playable(
        replace(game, combatants=dict(sorted(combatants.items())), scenes=dict(sorted(scenes.items())))
    )
