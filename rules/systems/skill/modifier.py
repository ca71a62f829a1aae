"""What a declared action adds to the d20."""

from rules.core.game import Combatant, Game
from rules.core.power import Power
from rules.core.sheet import Sheet
from rules.core.vocabulary import Word
from rules.dnd4e.conditions import Parts, advantage, attack_changes, defence_changes
from rules.dnd4e.stats import ABILITIES, USUAL_ABILITY, gives, spellings, stat, title, usual_ability
from rules.systems.skill.state import Declaration

TRAINED = 2
MODIFIER_TRAITS = (Word("trained"), *(Word(name, spellings=spellings(name), group="ability") for name in ABILITIES))
_BEHIND_DEFENCE = {"ac": ("dex", "int"), "reflex": ("dex", "int"), "fortitude": ("str", "con"), "will": ("wis", "cha")}


def _swap(sheet: Sheet, usual: str, chosen: str | None) -> list[tuple[str, int]]:
    """Return the terms that replace the usual ability in a 4e total with the chosen one."""
    if chosen in (None, usual):
        return []
    return [(title(usual), -stat(sheet, usual)), (title(chosen), stat(sheet, chosen))]


def _for_kind(sheet: Sheet, declaration: Declaration) -> list[tuple[str, int]]:
    ability = declaration.stat or declaration.power.one_of(ABILITIES)
    if declaration.kind == "attack":
        ability = ability or usual_ability(sheet)
    alone = [(title(ability), stat(sheet, ability))] if ability else []
    if declaration.kind == "attack":
        if not ability:
            return [("attack", stat(sheet, "attack"))]
        if "attack" in sheet.stats and "item" not in sheet.stats:  # a total, taken to hold the best ability
            usual = max((ability, *ABILITIES), key=lambda name: stat(sheet, name))
            return [("attack", stat(sheet, "attack")), *_swap(sheet, usual, ability)]
        return [*alone, ("item", stat(sheet, "item")), ("half level", sheet.level // 2)]
    if declaration.kind == "defend":
        defence = declaration.defence or "ac"
        usual = max(_BEHIND_DEFENCE[defence], key=lambda name: stat(sheet, name))
        return [(title(defence), stat(sheet, defence)), ("", -10), *_swap(sheet, usual, ability)]
    total = "initiative" if declaration.kind in ("other", "help") else declaration.skill
    if total is None or not gives(sheet, total):  # no total, so no ability inside it to replace
        return alone
    return [(title(total), stat(sheet, total)), *_swap(sheet, USUAL_ABILITY.get(total, "dex"), ability)]


def _conditions(game: Game, actor: Combatant, declaration: Declaration, target: Combatant | None) -> Parts:
    power, kind = declaration.power, declaration.kind
    opposed = target is not None and target.side != actor.side and kind in ("attack", "affect")
    edge = advantage(game, target if opposed else None, power)
    if not actor.effects:
        return edge
    if kind == "attack":
        aimed_at = [ref for ref in declaration.targets if isinstance(ref, int)] + ([target.id] if target else [])
        return edge + attack_changes(game, actor, power, aimed_at)
    return edge + defence_changes(actor, Power(), declaration.defence or "ac") if kind == "defend" else edge


def modifier(game: Game, actor: Combatant, declaration: Declaration, target: Combatant | None) -> Parts:
    """Return the named numbers that a declaration adds to its d20, without zeros."""
    parts = _for_kind(actor.sheet, declaration)
    if "trained" in declaration.power.traits:
        parts.append(("trained", TRAINED))
    parts += _conditions(game, actor, declaration, target)
    parts.append(("bonus", declaration.power.bonus))
    return tuple([part for part in parts if part[1]])
