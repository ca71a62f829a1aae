"""How much a game may hold."""

from rules.errors import RuleError

MAX_LEVEL = 30
MAX_COMBATANTS = 200
MAX_POWERS = 50
MAX_EFFECTS = 25
MAX_REMEMBERED = 1000
MAX_POINTS = 1_000_000
MAX_BONUS = 1000


def within(number: int, lowest: int, highest: int, what: str) -> int:
    """Return the number, or refuse it if it is out of range."""
    if not lowest <= number <= highest:
        raise RuleError(f"{what} must be from {lowest:,} to {highest:,}.")
    return number


def modifier(number: int | None, what: str = "bonus") -> int:
    """A typed bonus, checked against the limit; 0 if it was left out."""
    return within(number or 0, -MAX_BONUS, MAX_BONUS, what)
