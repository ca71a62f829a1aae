"""The parts of a reply as styled text."""

from collections.abc import Iterator

from rich.text import Text

from bot.render.reply import Field, Form, Menu
from bot.terminal.inputs import chosen, fields_of, present
from rules.core.names import listed, tidy


def _others(menu: Menu | Field) -> str:
    """The options that are not chosen."""
    others = listed((option.label for option in menu.options if not option.chosen), "or", len(menu.options))
    if not others:
        return ""
    if min(menu.most, len(menu.options)) == 1:
        return f"or {others}" if chosen(menu.options) else others
    return f"more: {others}" if chosen(menu.options) else f"one or more of {others}"


def menu_row(menu: Menu) -> Text:
    """`[Power: Sweep]` as it would be typed, and then the other options."""
    choice = ", ".join(option.label for option in chosen(menu.options)) or "…"
    return Text.assemble((tidy(f"[{menu.label}: {choice}]"), "blue"), " ", (tidy(_others(menu)), "dim"))


def form_rows(form: Form) -> Iterator[Text]:
    """Each field's key and value, and what it is for."""
    yield Text(tidy(form.title), "bold")
    for key, field in fields_of(form).items():
        label = field.label + (" (required)" if field.required else "")
        offer = _others(field) or (field.example and f"such as {field.example}")
        about = f"  # {tidy(label)}" + (f"; {tidy(offer)}" if offer else "")
        yield Text.assemble((f"{key}:", "blue"), tidy(present(field)), (about, "dim"))
    yield Text.assemble(("[Submit]", "bold blue"), (f" {next(iter(fields_of(form)))}:…", "dim"))
