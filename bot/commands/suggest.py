"""Autocomplete. Every source sees the game only through the caller's view."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from bot.service.context import RequestContext
from rules.core import names
from rules.core.game import Combatant, Side
from rules.core.library import Entry, Foe
from rules.core.targeting import group, whole
from rules.core.view import View
from rules.core.vocabulary import Vocabulary
from rules.dnd4e.conditions import STATES
from rules.dnd4e.stats import CHARACTER_ROLES, role_label
from rules.powers.system import System
from rules.systems import SYSTEMS

MOST, LONGEST = 25, 100  # Discord's limits


@dataclass(frozen=True)
class Typing:
    """An autocomplete request: who is typing, and what they have typed so far."""

    context: RequestContext
    text: str
    options: Mapping[str, object]  # the others, as far as they are filled in


Suggest = Callable[[Typing], Awaitable[Iterable[str]]]
Source = Callable[[Typing], Iterable[str]]


async def suggestions(suggest: Suggest, typing: Typing) -> list[str]:
    """The suggestions without repeats, cut to Discord's limits."""
    return [text for text in dict.fromkeys(await suggest(typing)) if 0 < len(text) <= LONGEST][:MOST]


def narrowed(text: str, candidates: Iterable[str]) -> list[str]:
    """The candidates that hold the typed text. Those that start with it come first."""
    typed = names.fold(text)
    found = [candidate for candidate in candidates if typed in names.fold(candidate)]
    return sorted(found, key=lambda candidate: not names.fold(candidate).startswith(typed))


def one(source: Source) -> Suggest:
    """Complete an option that takes a single value."""

    async def suggest(typing: Typing) -> list[str]:
        return narrowed(typing.text, source(typing))

    return suggest


def several(source: Source) -> Suggest:
    """For a comma-separated list: completes its last entry."""

    async def suggest(typing: Typing) -> list[str]:
        head, _, last = typing.text.rpartition(",")
        done = names.split(head)
        taken = {names.fold(name) for name in done}
        found = narrowed(last, (name for name in source(typing) if names.fold(name) not in taken))
        return [", ".join([*done, name]) for name in found]

    return suggest


def fixed(*values: str) -> Source:
    return lambda _: values


def _system(typing: Typing) -> System:
    return SYSTEMS[typing.context.game.system]


def _words(typing: Typing, vocabulary: Vocabulary) -> list[str]:
    """Those that do something in this game. A word that is written after its number is offered with one."""
    system, game, known = _system(typing), typing.context.game, (*vocabulary.numbered, *vocabulary.plain)
    words = [vocabulary.words[name] for name in known if system.offers(game, vocabulary, name)]
    return [
        word.write(2) if word.number_leads or (word.family and not word.optional and word.bounds) else word.label
        for word in words
    ]


def stats(typing: Typing) -> list[str]:
    return _words(typing, _system(typing).glossary.stats)


def traits(typing: Typing) -> list[str]:
    return _words(typing, _system(typing).glossary.traits)


def roles(typing: Typing) -> list[str]:
    return [role_label(role) for role in CHARACTER_ROLES if _system(typing).has_roles]


def _names(combatants: Iterable[Combatant]) -> list[str]:
    return [one.name for one in sorted(combatants, key=lambda one: not one.standing)]


def side_word(side: Side, among: Sequence[Combatant]) -> str:
    return whole(side) if names.plain_matches(side, among) else side


def _groups(foes: Sequence[Combatant]) -> list[str]:
    """The groups of several, and the word for all the foes."""
    sizes = Counter(foe.group for foe in foes)
    taken = {names.fold(foe.name) for foe in foes}
    groups = [f"every {group}" if names.fold(group) in taken else group for group, size in sizes.items() if size > 1]
    return groups + ([side_word("foes", foes)] if len({foe.group for foe in foes if not foe.ally}) > 1 else [])


def _all_groups(view: View) -> list[str]:
    return _groups(view.foes) + ([side_word("party", view.combatants)] if view.party[1:] else [])


def characters(typing: Typing) -> list[str]:
    return [one.name for one in typing.context.view.characters]


def everyone(typing: Typing) -> list[str]:
    return _names(typing.context.view.combatants)


def everyone_or_groups(typing: Typing) -> list[str]:
    return everyone(typing) + _all_groups(typing.context.view)


def anyone(typing: Typing) -> list[str]:
    """Those who are here, and then the characters elsewhere."""
    return everyone(typing) + _names(typing.context.game.elsewhere.characters.values())


def anyone_or_groups(typing: Typing) -> list[str]:
    """Whoever can be healed or harmed from here: nobody in another fight."""
    elsewhere = typing.context.game.elsewhere
    free = (one for one in elsewhere.characters.values() if one.id not in elsewhere.fighting)
    return everyone_or_groups(typing) + _names(free)


def controlled(typing: Typing) -> list[str]:
    """The combatants whom the caller may act for."""
    view = typing.context.view
    return _names(one for one in view.foes + view.characters if typing.context.caller.controls(one))


def controlled_or_groups(typing: Typing) -> list[str]:
    return controlled(typing) + (_groups(typing.context.view.foes) if typing.context.caller.gm else [])


def _subjects(typing: Typing, option: str) -> list[Combatant]:
    """Whom the command is for, as far as can be told yet."""
    context, named = typing.context, typing.options.get(option)
    if isinstance(named, str) and named.strip():
        return group(named, context.view.combatants) or names.matches(named, context.view.everyone)
    mine = [one for one in context.view.combatants if context.caller.controls(one)]
    mine = mine or [one for one in context.view.characters if context.caller.controls(one)]
    acting = {one.id for one in _system(typing).acting(context.game)}
    return [one for one in mine if one.id in acting] or sorted(mine, key=lambda one: not one.foe)


def _helps(typing: Typing) -> bool:
    """Whether the power that is filled in heals or shields."""
    powers = [power for one in _subjects(typing, "as") for power in typing.context.view.sheet(one).powers]
    return any(power.deed in ("heal", "temp") for power in names.exact(str(typing.options.get("power")), powers))


def targets(typing: Typing) -> list[str]:
    """Standing enemies first."""
    side = next((one.side for one in _subjects(typing, "as")), "party")
    view, helps = typing.context.view, _helps(typing)
    return _names(sorted(view.combatants, key=lambda one: (one.side == side) != helps)) + _all_groups(view)


def allies(typing: Typing) -> list[str]:
    """Everyone, with standing allies first."""
    side = next((one.side for one in _subjects(typing, "as")), "party")
    return _names(sorted(typing.context.view.combatants, key=lambda one: one.side != side))


def powers(typing: Typing) -> list[str]:
    return [power.name for one in _subjects(typing, "as") for power in typing.context.view.sheet(one).powers]


def usable_powers(typing: Typing) -> list[str]:
    """Saved powers, and then those that every character has."""
    common = _system(typing).common_powers
    characters = not all(one.foe for one in _subjects(typing, "as")) or not typing.context.caller.gm
    return powers(typing) + [power.name for power in common if characters]


def any_powers(typing: Typing) -> list[str]:
    view = typing.context.view
    return [power.name for one in view.everyone for power in view.sheet(one).powers]


def effects_on(typing: Typing) -> list[str]:
    fighting = typing.context.game.elsewhere.fighting
    return [effect.name for one in _subjects(typing, "who") if one.id not in fighting for effect in one.effects]


def working(*effects: str) -> Source:
    """Those of these effects that do something in this game."""
    return lambda typing: [name for name in effects if _system(typing).offers_effect(typing.context.game, name)]


_USUAL_EFFECTS = working(
    *(*STATES, "ongoing 5", "regen 5", "+2 attack", "+2 defences", "+2 damage"),
    *("armor 2", "+1 strike", "double damage", "advantage", "disadvantage"),
)


def effects(typing: Typing) -> list[str]:
    return [
        *typing.context.game.words,
        *_USUAL_EFFECTS(typing),
        *(effect.name for one in typing.context.view.combatants for effect in one.effects),
    ]


def durations(typing: Typing) -> list[str]:
    return [
        "save",
        "fight",
        "1 round",
        "3 rounds",
        "end of my turn",
        "start of my turn",
        *(f"end of {name}'s turn" for name in everyone(typing)),
    ]


async def settings(typing: Typing) -> list[str]:
    return narrowed(names.spaced(typing.text), (one.label for one in _system(typing).own_settings.values()))


def setting_values(typing: Typing) -> Sequence[str]:
    known = _system(typing).glossary.settings
    name = names.spelled(str(typing.options.get("name")), known)
    return known[name].values if name else ()


def in_library(kind: type[Entry]) -> Callable[[Typing], Awaitable[list[str]]]:
    """Complete the name of something that the GM keeps in the library."""

    async def suggest(typing: Typing) -> list[str]:
        context, typed = typing.context, names.fold(typing.text)
        return await context.store.library.names(context.stored.id, kind, typed, MOST) if context.caller.gm else []

    return suggest


remembered_foes = in_library(Foe)


async def owners(typing: Typing) -> list[str]:
    """Whoever the caller controls, and for the GM the remembered foes too."""
    return narrowed(typing.text, controlled_or_groups(typing)) + await remembered_foes(typing)


async def foes(typing: Typing) -> list[str]:
    """Those in play, then those remembered."""
    in_play = typing.context.view.foes
    return narrowed(typing.text, _names(in_play) + [foe.group for foe in in_play]) + await remembered_foes(typing)
