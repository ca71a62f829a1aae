"""What a table does: a file or a folder for each feature, with its commands, requests, forms and replies."""

from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from bot.commands.slash import COMMANDS, Command


@cache
def commands() -> dict[str, Command]:
    """Every command, by its full name: `char set`. Importing each cog also registers its buttons and replies."""
    for module in walk_packages(__path__, f"{__name__}."):
        import_module(module.name)
    return dict(sorted(COMMANDS.items()))
