"""The parts of a reply as styled text. All of it goes through `tidy` and `Text`, so none is an escape or markup."""

from collections.abc import Iterator
from math import ceil

from rich.cells import cell_len
from rich.text import Text

from bot.replies.reply import Accent, Bar, Button, Field, Form, Line, Menu, Message, Section, Symbol
from bot.terminal.inputs import chosen, fields_of, present
from rules.core.names import listed, tidy

ACCENTS = {
    Accent.NEUTRAL: "bright_black",
    Accent.CRIT: "yellow",
    Accent.MISS: "bright_black",
    Accent.HEALING: "green",
    Accent.PARTY: "blue",
    Accent.FOES: "red",
}
_SYMBOLS: dict[Symbol, tuple[str, str]] = {
    "crit": ("★", "yellow"),
    "chain": ("★★", "bold yellow"),
    "miss": ("○", "bright_black"),
    "healing": ("✚", "green"),
    "bloodied": ("◆", "red"),
    "down": ("✖", "red"),
    "success": ("✓", "green"),
    "failure": ("✗", "red"),
}
_STYLES = {"headline": "bold", "heading": "bold", "status": "cyan", "warning": "yellow", "hint": "dim", "dice": "dim"}
_CARD_STYLES = _STYLES | {"status": "", "step": "dim"}
_TONES = {"main": "bold blue", "plain": "blue", "danger": "red"}
_CELLS, _MOST_BOXES = 10, 20
_WIDEST_ALIGNED = 44  # a longer line does not push its neighbours' bars out


def _worded(line: Line, style: str) -> Text:
    return Text.assemble((("⚠ " if line.style == "warning" else "") + tidy(line.worded), style))


def plain_rows(message: Message) -> Iterator[Text]:
    """The message as running text."""
    return (_worded(line, _STYLES.get(line.style, "")) for line in message.lines)


def _bar(bar: Bar) -> Text:
    colour = "green" if bar.left * 2 > bar.maximum else "yellow" if bar.left * 4 > bar.maximum else "red"
    if bar.boxes and bar.maximum <= _MOST_BOXES:
        whole, part = divmod(max(bar.left, 0), 1)
        full = "■" * int(whole) + "◧" * ceil(part)
        return Text.assemble((full, colour), ("□" * (bar.maximum - len(full)), "dim"))
    filled = bar.filled(_CELLS)
    return Text.assemble(("▰" * filled, colour), ("▱" * (_CELLS - filled), "dim"))


def _card_line(line: Line, section: Section) -> Text:
    styles = _STYLES if section.kind == "turn" else _CARD_STYLES
    text = _worded(line._replace(text=line.short or line.text), styles.get(line.style, ""))
    if line.stress:
        text.stylize("bold", -len(tidy(line.stress)))
    return Text.assemble(_SYMBOLS[line.symbol], " ", text) if line.symbol else text


def _section(section: Section) -> Iterator[Text]:
    """A row for each line, with the bars in one column, and what is small last."""
    lines = Message(section.lines).lines if section.kind == "turn" else section.lines  # `Round 2. Ana is next.`
    rows = [(_card_line(line, section), line) for line in lines]
    widths = (cell_len(row.plain) for row, line in rows if line.bar)
    column = max((width for width in widths if width <= _WIDEST_ALIGNED), default=0)
    for row, line in rows:
        if line.bar:
            row.append(" " * max(column - cell_len(row.plain), 0) + "  ").append(_bar(line.bar))
        if line.small:
            row.append(f"  {tidy(line.small)}", "dim")
        yield row


def card_rows(message: Message) -> Iterator[Text]:
    """The message's sections, with their symbols and bars, and a gap before whose turn it is."""
    for place, section in enumerate(message.sections):
        if place and section.kind == "turn":
            yield Text()
        yield from _section(section)


def button_row(buttons: list[Button], card: bool) -> Text:
    """The buttons. A card also says what each will do, and sets some apart."""

    def is_apart(button: Button) -> bool:
        return card and bool(button.aside or button.tucked)

    def drawn(button: Button) -> Text:
        label = (f"[{tidy(button.label)}]", "dim" if is_apart(button) else _TONES[button.tone])
        return Text.assemble(label, (f" {tidy(button.about)} " if card and button.about else "", "italic"))

    near = Text(" ").join(drawn(button) for button in buttons if not is_apart(button))
    apart = Text(" ").join(drawn(button) for button in buttons if is_apart(button))
    return Text("   ").join(part for part in (near, apart) if part)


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
    wanted = [key for key, field in fields_of(form).items() if field.required and not present(field)]
    yield Text.assemble(("[Submit]", "bold blue"), *((f" {key}:…", "dim") for key in wanted or ["field"]))
