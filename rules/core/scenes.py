"""One scene of a game as a game of its own, and putting it back."""

from collections.abc import Collection, Iterator
from dataclasses import fields, replace
from itertools import count
from typing import Any

from rules.core.game import HOME, Caller, Combatant, Elsewhere, Game, Scene
from rules.core.targeting import usual

_OWN = [field.name for field in fields(Scene) if field.name in Game.__dataclass_fields__]  # what each scene has
_NOWHERE = Game().elsewhere


def _own(holder: Game | Scene) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in _OWN}


def home_foes(whole: Game) -> dict[int, Combatant]:
    """The foes of the game's own channel. They are found without looking at each of its many characters."""
    unlisted = (whole.combatants[key] for key in sorted(whole.combatants.keys() - set(whole.order)))
    return {one.id: one for one in unlisted if one.foe}  # a snapshot may have characters, and no order


def scene_of(whole: Game, number: int) -> Scene:
    """A scene by its number, the game's own channel included. One that has yet to be saved is empty."""
    if number == HOME:
        return Scene(foes=home_foes(whole), **_own(whole))
    return whole.scenes.get(number) or Scene()


def with_scene(whole: Game, number: int, scene: Scene) -> Game:
    """The game with one scene replaced."""
    if number == HOME:
        characters = {key: whole.combatants[key] for key in whole.order}
        return replace(whole, combatants=dict(sorted((characters | dict(scene.foes)).items())), **_own(scene))
    if whole.fight and whole.fight.fighters is None:  # or whoever is made in the new scene would be in this fight
        whole = replace(whole, fight=replace(whole.fight, fighters=tuple(sorted(whole.order))))
    return replace(whole, scenes={**whole.scenes, number: scene})


def fighters(whole: Game) -> Iterator[tuple[int, Collection[int]]]:
    """Each scene that has a fight on, with the characters in it."""
    for number, fight in ((HOME, whole.fight), *((key, scene.fight) for key, scene in whole.scenes.items())):
        if fight:
            yield number, whole.order if fight.fighters is None else fight.fighters


def scene_at(whole: Game, channel: int) -> int | None:
    """The number of the scene that is or was played in this channel."""
    return next((number for number, scene in whole.scenes.items() if scene.channel == channel), None)


def is_open(whole: Game, channel: int) -> bool:
    """Whether a scene is being played in this channel."""
    return any(scene.channel == channel and not scene.closed for scene in whole.scenes.values())


def new_number(whole: Game) -> int:
    """The number that the game's next scene gets."""
    return next(number for number in count(1) if number not in whole.scenes)


def in_scene(whole: Game, number: int) -> Game:
    """The game as it is played in one scene.

    A fight has its fighters. Otherwise a scene has its cast, and the game's own channel everyone, less those who are
    in a fight.
    """
    if not (number or whole.scenes or (whole.fight and whole.fight.fighters is not None)):
        return whole
    scene, everyone = scene_of(whole, number), whole.combatants
    fights = dict(fighters(whole))
    fighting = {key: other for other, some in fights.items() if other != number for key in some}
    here = set(fights.get(number, scene.cast if number else whole.order)).difference(fighting)
    order = tuple(key for key in whole.order if key in here)
    foes_at_home = number != HOME and (whole.fight or len(everyone) > len(whole.order))
    elsewhere = Elsewhere(
        scene=number,
        others=bool(number or whole.scenes),
        characters={key: everyone[key] for key in whole.order if key not in here},
        fighting=fighting,
        order=whole.order,
        cast=scene.cast if number else whole.order,
        foes=bool(foes_at_home) or any(one.foes or one.fight for key, one in whole.scenes.items() if key != number),
    )
    combatants = dict(sorted(({key: everyone[key] for key in order} | dict(scene.foes)).items()))
    return replace(whole, combatants=combatants, order=order, scenes={}, elsewhere=elsewhere, **_own(scene))


def with_played(whole: Game, number: int, played: Game) -> Game:
    """The whole game, once one of its scenes has come to `played`."""
    elsewhere, fight = played.elsewhere, played.fight
    if elsewhere is _NOWHERE:
        return played
    if fight:
        some = elsewhere.others or elsewhere.characters
        played = replace(played, fight=replace(fight, fighters=tuple(sorted(played.order)) if some else None))
    old, order = scene_of(whole, number), played.whole_order
    foes = {one.id: one for one in played.foes}
    scene = replace(old, foes=foes, cast=_cast(old, played) if number else (), **_own(played))
    combatants = {**whole.combatants, **elsewhere.characters, **{one.id: one for one in played.party}}
    for removed in set(whole.order).difference(order):
        del combatants[removed]
    shared = replace(
        whole,
        system=played.system,
        settings=played.settings,
        words=played.words,
        counters=played.counters,
        last_id=played.last_id,
        combatants=combatants,
        order=whole.order if order == whole.order else order,
    )
    return with_scene(shared, number, scene)


def with_player(whole: Game, number: int, caller: Caller) -> Game:
    """The game, with the member's usual character in a scene's cast, unless one of theirs is there already."""
    scene = scene_of(whole, number)
    if any(caller.plays(whole.combatants[key]) for key in scene.cast if key in whole.combatants):
        return whole
    one = usual(in_scene(whole, number), caller)
    return with_scene(whole, number, replace(scene, cast=tuple(sorted({*scene.cast, one.id})))) if one else whole


def _cast(old: Scene, played: Game) -> tuple[int, ...]:
    """Whoever has been here stays in the cast, until they leave."""
    return tuple(sorted({*old.cast, *played.order}.difference(played.elsewhere.left)))


def spares_the_fight(before: Combatant, after: Combatant | None) -> bool:
    """Whether a change leaves a character's fight as it was. Counters, names and sheets may change from anywhere."""
    if after is None or (before.effects, before.away, before.side) != (after.effects, after.away, after.side):
        return False
    old, new = before.health, after.health
    return (old.lost, old.temporary, old.down, old.dead) == (new.lost, new.temporary, new.down, new.dead)
