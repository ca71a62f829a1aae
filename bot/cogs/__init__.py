"""The slash commands. Each is a function from its options to a request; both front ends read them from here."""

from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from bot import panels
from bot.cogs.command import COMMANDS, Command


@cache
def commands() -> dict[str, Command]:
    """Every command, by its full name: `char set`. The panels and forms register as the commands do."""
    for module in (*walk_packages(__path__, f"{__name__}."), *walk_packages(panels.__path__, f"{panels.__name__}.")):
        import_module(module.name)
    return dict(sorted(COMMANDS.items()))
