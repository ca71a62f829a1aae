"""A message as a card, in Discord's Components V2."""

from discord import ui

from bot.discord.controls import rows
from bot.render.markdown import markdown
from bot.render.reply import Message

MOST_COMPONENTS, MOST_CHARACTERS = 40, 4000


def card(message: Message) -> ui.LayoutView | None:
    """The whole message as a card, or None if it is better as text, or too large. The caller attaches its files."""
    controls = list(rows(message))
    if not (controls or message.files or any(line.style == "headline" for line in message.written)):
        return None
    texts = ["\n".join(map(markdown, section.lines)) for section in message.sections]
    components = 1 + len(texts) + len(message.files) + sum(1 + len(row) for row in controls)
    if components > MOST_COMPONENTS or sum(len(text.encode("utf-16-le")) // 2 for text in texts) > MOST_CHARACTERS:
        return None
    container: ui.Container[ui.LayoutView] = ui.Container(*(ui.TextDisplay(text) for text in texts if text))
    for file in message.files:
        container.add_item(ui.File(f"attachment://{file.name}"))
    for row in controls:
        container.add_item(ui.ActionRow(*row))
    view = ui.LayoutView(timeout=None)
    view.stop()  # or discord.py would hold on to every view that was ever sent
    return view.add_item(container)
