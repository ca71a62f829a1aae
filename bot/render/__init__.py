"""Turning what happened into replies. Renderers write plain text; `markdown` escapes all of it, once."""

from importlib import import_module
from pkgutil import walk_packages


def load_renderers() -> None:
    """Import every module here, so that each has registered the events it describes."""
    for module in walk_packages(__path__, f"{__name__}."):
        import_module(module.name)
