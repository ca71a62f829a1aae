"""A game's Strikes rules in words, for /help and /rules show."""

from bot.replies.phrases import CHANGED
from bot.replies.reply import Line, Pieces
from rules.core.game import Game
from rules.core.names import listed
from rules.core.rows import Row
from rules.systems.strikes.house_rules import (
    CRIT_MULTIPLIER,
    CRITICAL_MISS_SAVE,
    STRIKE_TABLE,
    SWEET_SPOT,
    TO_HIT,
    HouseRules,
)
from rules.systems.strikes.roll_table import Entry, runs

STATED = tuple(setting.name for setting in (STRIKE_TABLE, CRIT_MULTIPLIER, SWEET_SPOT, CRITICAL_MISS_SAVE, TO_HIT))
_STRIKES = ("no strikes", "one strike", "two strikes", "three strikes", "four strikes", "five strikes")


def strikes_in_words(count: int) -> str:
    return _STRIKES[count] if count < len(_STRIKES) else f"{count} strikes"


def _entry(entry: Entry) -> str:
    if not entry.strikes:
        return "a critical fail" if entry.fumble else "a miss"
    critical = ", critical" if entry.strikes == 1 else ", the first critical"
    return strikes_in_words(entry.strikes) + critical * entry.critical


def _faces(rows: list[Row]) -> str:
    return listed((row.faces for row in rows), "or")


def _crits(rules: HouseRules) -> str:
    times = "once" if rules.crit_multiplier == 1 else f"{rules.crit_multiplier} times"
    return f"A critical strike, or crit, counts {times}."


def _chain(rules: HouseRules) -> str:
    starting = [row for row, entry in runs(rules.table) if entry.critical and entry.strikes > 1]
    if not starting or not rules.chain_chance:
        return "In this game no roll starts a chain of crits."
    starts = f"A roll of {_faces(starting)} starts a chain"
    if rules.chain_chance == 1:
        return f"{starts}, which never breaks in this game: every later strike is critical too."
    enough = f"{rules.sweet_spot}{'' if rules.sweet_spot == rules.die else ' or more'}"
    return (
        f"{starts}. Each later strike gets a d{rules.die}, and on {enough} it is critical too. "
        "The first lower roll ends the chain."
    )


def _critical_miss(rules: HouseRules) -> str:
    if not (rules.critical_miss_chance and any(entry.fumble for entry in rules.table)):
        return "In this game there is never a Critical Miss."
    if rules.critical_miss_chance == 1:
        return "A critical fail is always a Critical Miss. In a combo, that needs everyone to roll one."
    faces = Row(1, rules.critical_miss_save - 1, "").faces
    return (
        f"A critical fail gets a second d{rules.die}. On {faces} it is a Critical Miss. "
        "In a combo, that needs everyone to roll one."
    )


def _to_hit(rules: HouseRules) -> str:
    if not rules.to_hit:
        return f"Nothing modifies the d{rules.die}."
    return (
        "A bonus, +1 attack or the target's +1 defences moves the row that is read. Only the natural die makes a crit "
        f"or a critical fail. Advantage and disadvantage roll two d{rules.die}s and keep one."
    )


def taught(rules: HouseRules) -> dict[str, str]:
    """The words for the help pages, by the names that they give."""
    modifiers = _to_hit(rules)
    return {
        "die": f"d{rules.die}",
        "table": "\n".join(f"{row.faces}: {_entry(entry)}" for row, entry in runs(rules.table)),
        "crits": _crits(rules),
        "chain": _chain(rules),
        "critical_miss": _critical_miss(rules),
        "modifiers": modifiers[0].lower() + modifiers[1:],
    }


def rules_card(game: Game, other: Game | None = None) -> Pieces:
    """The rules, with a mark on each that is not as published. Beside an `other` game: the table, and what differs."""
    rules, old = HouseRules.of(game), HouseRules.of(other or Game())

    def line(text: str, differs: bool) -> Line:
        return Line(f"{CHANGED} {text}" if differs else text)

    yield line(f"Roll a d{rules.die}" + f", not a d{old.die}" * (rules.die != old.die), rules.die != old.die)
    for row, entry in runs(rules.table):
        before = old.table[row.low - 1 : row.high]
        differs = before != (entry,) * (row.high - row.low + 1)
        yield line(f"{row.faces}: {_entry(entry)}", differs)
    sentences = (
        (_crits, rules.crit_multiplier != old.crit_multiplier),
        (_chain, rules.sweet_spot != old.sweet_spot),
        (_critical_miss, rules.critical_miss_save != old.critical_miss_save),
        (_to_hit, rules.to_hit != old.to_hit),
    )
    yield from [] if other else [Line("Crits, fails and bonuses", "headline", section="working")]
    yield from (line(rule(rules), differs) for rule, differs in sentences if differs or not other)
