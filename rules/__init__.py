"""Strikechain's rules, as a library: pure functions with no I/O, clock or randomness of their own.

Only the names in `__all__` are public.
"""

from rules.analysis.odds import odds
from rules.core.action import Attack
from rules.core.game import Caller, Game
from rules.engine import Outcome, apply
from rules.errors import RuleError
from rules.powers.system import Odds

__all__ = ["Attack", "Caller", "Game", "Odds", "Outcome", "RuleError", "apply", "odds"]
