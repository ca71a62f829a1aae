"""Damage and healing by hand, as the forms of the GM's panel and of a sheet ask for them."""

from typing import Literal

from bot.replies.presenter import presenter
from bot.replies.reply import Field
from bot.service.context import RequestContext
from rules.actions.hp import ChangeHealth
from rules.core import names
from rules.core.action import Refs
from rules.core.view import View
from rules.errors import RuleError

HealthChange = Literal["damage", "heal"]


def amount_field(view: View, change: HealthChange, units: list[str]) -> Field:
    """`units` are those of the party's health, and then the foes'."""
    nouns = [presenter(view).health_nouns(unit)[1] for unit in units]
    label = f"How many {nouns[0]}" + (f" (for foes, {nouns[-1]})" if nouns[1:] else "")
    damage, healing = presenter(view).examples(units[-1])
    return Field("amount", label, example=damage if change == "damage" else healing, required=True)


def health_change(context: RequestContext, change: HealthChange, who: Refs) -> ChangeHealth:
    """What the amount that was typed comes to."""
    amount = context.invocation.typed("amount") or ""
    word, (sign, opposite) = names.fold(amount), ("-", "+") if change == "damage" else ("+", "-")
    if word.startswith(opposite):
        raise RuleError(f"A {opposite} would do the opposite of {change.title()}. Leave it out.")
    return ChangeHealth(change=amount if word.startswith((sign, "=")) else sign + amount, who=who)
