"""The combat systems, a package each, and their registry."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from rules.core.game import Game
from rules.core.glossary import CORE_STATS, CORE_TRAITS, Glossary, as_usage
from rules.core.names import did_you_mean, listed, quoted
from rules.core.settings import Setting
from rules.core.vocabulary import Vocabulary, Word
from rules.dnd4e.attacks import DAMAGE_TRAITS, KEYWORDS
from rules.dnd4e.conditions import left_by
from rules.dnd4e.stats import ENCOUNTER_STATS, RANKS, REGEN_DICE, ROLE_NAMES, ROLES, STATS
from rules.dnd4e.wards import IDLE_WARDS, WARD_STATS, one_ward_each
from rules.errors import RuleError
from rules.powers.system import SHARED_SETTINGS, System

_REGISTERED = ("strikes", "boxes", "skill")

_CLASSES: list[type[System]] = [import_module(f"{__name__}.{name}.system").SYSTEM for name in _REGISTERED]
_MISPLACED = {
    **{word: f"It goes in {word}, not in stats." for word in ("hp", "level", "damage", "role", "rank")},
    **dict.fromkeys(("lvl", "lvl.", "lv"), "It goes in level, not in stats."),
    **dict.fromkeys(("hit points", "hitpoints"), "It goes in hp, not in stats."),
    "dmg": "It goes in damage, not in stats.",
    **dict.fromkeys((*ROLES, *ROLE_NAMES), "It goes in role, not in stats."),
    **dict.fromkeys(RANKS, "It goes in a foe's rank, not in stats."),
    **dict.fromkeys(("unhidden", "unhide", "visible", "reveal", "revealed"), "Write “no hidden”."),
}
_NOT_TRAITS = {
    "twice": "Write 2 attacks, or 2 uses.",
    **dict.fromkeys(
        ("one", "each", "creatures", "enemies", "targets"),
        "Targets are chosen when it is used, so leave them out. To hit several at once, write area.",
    ),
    **dict.fromkeys(("flank", "flanking", "flanked"), "Write advantage."),
    **dict.fromkeys(
        ("crit", "crits", "critical"), "Write crit x3, or no crit x3. The roll table says which faces crit."
    ),
    "range": "Write melee or ranged.",
    "debuff": "Give it an effect. With “no damage”, that is all a hit does.",
    "hit": "What a hit does goes in damage and effect.",
    "miss": "Write “half on miss”.",
    **dict.fromkeys(
        (f"+{bonus}" for bonus in range(40)),
        "/power set takes one bonus to hit: +9 to hit, or +9 vs AC. More damage goes in damage, "
        "or is written +1d6 damage, with no type.",
    ),
    **dict.fromkeys(("on", "when", "if"), "A power cannot wait for a trigger. The GM applies that by hand."),
}


def _glossary(own: Sequence[type[System]]) -> Glossary:
    """Build a glossary of every system's words, in which the meanings of the `own` systems win."""
    stats, traits = (
        (*ENCOUNTER_STATS, *CORE_STATS, STATS["regen"], REGEN_DICE, *WARD_STATS),
        (*CORE_TRAITS, *DAMAGE_TRAITS),
    )
    settings: dict[str, Setting[Any]] = {}
    for setting in (*SHARED_SETTINGS, *(setting for system in _CLASSES for setting in system.settings)):
        settings.setdefault(setting.name, setting)
    return Glossary(
        Vocabulary(
            "stats",
            known=(*STATS.values(), *stats, *IDLE_WARDS, *(word for system in _CLASSES for word in system.stats)),
            own=(*stats, *(word for system in own for word in system.stats)),
            misplaced=_MISPLACED,
            reword=one_ward_each,
        ),
        Vocabulary(
            "traits",
            known=(*traits, *map(Word, KEYWORDS), *(word for system in _CLASSES for word in system.traits)),
            own=(*traits, *(word for system in own for word in system.traits)),
            misplaced=_NOT_TRAITS,
            reword=as_usage,
            advice="A cost is written costs 5 mana, and a damage type of your own goes after the dice.",
        ),
        settings | {setting.name: setting for system in own for setting in system.settings},
        left_by,
    )


SYSTEMS = {system.name: system(_glossary([system])) for system in _CLASSES}
# Used where there is no game, as for a spreadsheet's headings. If two systems share a name, the first one wins.
ANY_SYSTEM = _glossary([])
SETTINGS = ANY_SYSTEM.settings


def system_of(game: Game) -> System:
    """The game's system. A program may build a game by hand, so a misspelled system or setting is refused here."""
    if game.system not in SYSTEMS:
        raise RuleError(f"{quoted(str(game.system))} is not a system. Choose from {listed(SYSTEMS, 'or')}.")
    settings = SYSTEMS[game.system].glossary.settings
    for name, value in game.settings.items():
        if name not in settings:
            raise RuleError(f"{quoted(str(name))} is not a setting. {did_you_mean(str(name), settings)}".strip())
        if not isinstance(value, str):
            raise RuleError(f'Give {name} as text, such as "{settings[name].default}".')
    return SYSTEMS[game.system]
