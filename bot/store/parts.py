"""A game with scenes, as many documents, so that an action writes only what it has changed.

Each character and each scene is a part. The game's own row keeps the rest. A game with no scenes has no parts.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from bot.store import codec
from bot.store.records import Change
from rules.core.game import Combatant, Game, Scene
from rules.core.scenes import home_foes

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
    return replace(game, combatants=home_foes(game), scenes={}) if game.scenes else game


def changed(change: Change) -> list[Part]:
    """The parts that a change has to write or remove."""
    before, after = change.before, change.after
    old, new = before.game if before.game.scenes and not change.afresh else Game(), after.game
    if not new.scenes:
        return []
    was, now = old.combatants, new.combatants
    parts = [Part(CHARACTER, key, now[key]) for key in new.order if now[key] is not was.get(key)]
    parts += (Part(CHARACTER, key, None) for key in set(old.order).difference(now))
    stepped = after.scene if after.steps != before.at(after.scene).steps else None
    scenes = [key for key, scene in new.scenes.items() if scene is not old.scenes.get(key) or key == stepped]
    return parts + [Part(SCENE, key, new.scenes[key], after.depths.get(key, 0)) for key in scenes]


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
