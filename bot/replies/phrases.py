"""Turns of phrase that several renderers use."""

from collections.abc import Iterable, Iterator, Sequence

from bot.replies.notes import titles
from bot.replies.reply import Accent, Line, Symbol
from rules.core.game import Combatant, Effect, Side
from rules.core.glossary import Glossary
from rules.core.names import listed
from rules.core.notes import mattering
from rules.core.plurals import plural
from rules.core.power import Power, Traits
from rules.core.sheet import Sheet
from rules.core.view import View, team
from rules.dice import Die, Roll
from rules.dice.source import UNASKED
from rules.dnd4e.attacks import defence_of
from rules.dnd4e.conditions import Parts
from rules.dnd4e.stats import ABILITIES, ability_modifier, stat, title
from rules.systems import ANY_SYSTEM, SYSTEMS

_LOWEST_SCORE = 8
NATURALS = (1, 20)
CHANGED = "★"  # before a rule that differs


_SURPRISED = {
    frozenset(): "Nobody is surprised",
    frozenset({"foes"}): "Foes are surprised",
    frozenset({"party"}): "Party is surprised",
    frozenset({"party", "foes"}): "Party is surprised. Foes are surprised",
}


def glossary(view: View) -> Glossary:
    return SYSTEMS[view.game.system].glossary


def written_stat(view: View, sheet: Sheet, name: str) -> str:
    """A stat with its number, given or default: `AC 17`, `Stealth +5`."""
    word = glossary(view).stats.word(name)
    return word.write(word.of(sheet))


def written_traits(traits: Traits) -> list[str]:
    """Each trait as it is typed: `daily`, `2 uses`."""
    return ANY_SYSTEM.written(traits)


def damage_and_traits(power: Power) -> list[str]:
    return [*([str(power.damage)] if power.damage else []), *written_traits(power.traits)]


def followers(power: Power) -> list[str]:
    """The attacks that follow its own, by name: `then Claw x2`."""
    return [f"then {one.name}" + (f" x{n}" if (n := one.number("attacks")) > 1 else "") for one in power.then]


def to_hit(sheet: Sheet, power: Power) -> str:
    """A power's whole bonus and its defence: `+7 vs AC`."""
    return f"{stat(sheet, 'attack') + power.bonus:+} vs {title(defence_of(power) or 'ac')}"


def basics(sheet: Sheet) -> str:
    """Write the text that follows the word "level": `3 elite brute, 90 HP, damage d8`."""
    kind = filter(None, (str(sheet.level), sheet.rank if sheet.rank != "normal" else None, sheet.role))
    hp = sheet.hp_dice or sheet.hp
    parts = (" ".join(kind), hp and f"{hp} HP", sheet.damage and f"damage {sheet.damage}")
    return ", ".join(part for part in parts if part)


def given_stats(view: View, sheet: Sheet) -> list[str]:
    """The stats that the sheet gives: the known ones in their usual order, and then the table's own."""
    known = glossary(view).stats.numbered
    given = [name for name in known if name in sheet.stats] + [name for name in sheet.stats if name not in known]
    return [*(written_stat(view, sheet, name) for name in given), *sheet.tags]


def foe_line(view: View, name: str, sheet: Sheet) -> Line:
    """A sheet in one line, for the GM."""
    powers = f". Powers: {listed((power.name for power in sheet.powers), most=4)}" if sheet.powers else ""
    notes = f". Notes: {titles(mattering(sheet), most=4)}" if mattering(sheet) else ""
    numbers = ", ".join((f"level {basics(sheet)}", *given_stats(view, sheet)))
    return Line(f"{name}: {numbers}{powers}{notes}")


def scores(view: View, sheets: Iterable[Sheet]) -> Iterator[Line]:
    """Warn once if an ability is so high that it is probably a 4e score typed in place of its modifier."""
    for sheet in sheets:
        if high := [name for name in ABILITIES if stat(sheet, name) >= _LOWEST_SCORE + sheet.level // 8]:
            given = listed(written_stat(view, sheet, name) for name in high)
            score, verb = stat(sheet, high[0]), "look like scores" if high[1:] else "looks like a score"
            cure = f"Abilities are modifiers here: for a score of {score}, write {high[0]} {ability_modifier(score):+}."
            yield Line(f"{given} {verb}. {cure}", "warning")
            return


def plus(number: int) -> str:
    """A modifier as it follows a die: ` + 2`, ` - 1`, or nothing."""
    return f" {'-' if number < 0 else '+'} {abs(number)}" if number else ""


def summed(face: int, bonus: int) -> str:
    """Write a die with its bonus: `12 + 3 = 15`, or just `12`."""
    return f"{face}{plus(bonus)} = {face + bonus}" if bonus else str(face)


def natural(face: int) -> str:
    """The remark that follows a total. For a foe's, players get it instead: the two would give its bonus away."""
    return f", a natural {face}" if face in NATURALS else ""


def attack_marks(attacker: Combatant, volley: bool, hit: bool, critical: bool) -> tuple[Accent, Symbol | None]:
    """The colour and the symbol of an attack."""
    side = Accent.FOES if attacker.side == "foes" else Accent.PARTY
    if not hit:
        return side if volley else Accent.MISS, "miss"  # another of its attacks may hit
    return (Accent.CRIT, "crit") if critical else (side, None)


def passed(success: bool) -> Symbol:
    return "success" if success else "failure"


def surprise_text(view: View, surprised: Sequence[Side]) -> str:
    if surprised and all(teams := [team(view.game, side) for side in surprised]):
        return ". ".join(f"{name} is surprised" for name in teams)
    return _SURPRISED[frozenset(surprised)]


def duration(view: View, effect: Effect) -> str:
    if effect.until == "turn" or effect.until == "start":
        edge = "end" if effect.until == "turn" else "start"
        whose = view.game.combatants.get(effect.whose)
        return f"until the {edge} of {whose.name}'s next turn" if whose and view.sees(whose) else "for now"
    return {
        "removed": "until removed",
        "save": "save ends",
        "fight": "until the fight ends",
        "round": f"until the end of round {effect.last_round}",
    }[effect.until]


def _faces(dice: Sequence[Die]) -> str:
    return ", ".join(f"{die.face} (d{die.sides})" for die in dice)


def provenance(view: View, dice: Sequence[Die], spare: Sequence[Die], fixing: bool) -> Iterator[Line]:
    """Say which dice were entered by hand, newly rolled for a /fix, or left unused."""
    dice, spare = ([die for die in some if view.gm or not die.secret] for some in (dice, spare))
    fresh = [die for die in dice if die.origin == "rolled" and die.purpose != UNASKED]
    if entered := [str(die.face) for die in dice if die.origin in ("entered", "reentered")]:
        yield Line(f"Entered by hand: {' '.join(entered)}{'. The bot rolled the rest.' if fresh else ''}", "dice")
    if fixing and fresh:
        yield Line(f"Newly rolled: {_faces(fresh)}", "dice")
    if spare:
        yield Line(f"Spare dice: {_faces(spare)}", "dice")


def changes(parts: Parts) -> str:
    """Changes as they follow a number: ` - 2 (marked) + 2 (advantage)`."""
    return "".join(f"{plus(change)} ({reason})" for reason, change in parts if change)


def several(combatants: Sequence[Combatant]) -> str:
    """A few by name, and more by their number: `8 Goblins`, `5 foes`."""
    if len(combatants) < 3 or not all(one.foe for one in combatants):
        return listed(one.name for one in combatants)
    group, *others = {one.group for one in combatants}
    if others:
        return f"{len(combatants)} {'allies' if all(one.ally for one in combatants) else 'foes'}"
    return f"{len(combatants)} {plural(group) or '× ' + group}"


def worked_out(dice: str, roll: Roll) -> str:
    """`2d6: [1, 2] = 3`, or `d6: 4` where there is nothing to add up."""
    return f"{dice}: {roll.working}" + ("" if roll.simple else f" = {roll.total}")
