"""The sizes and shapes that Discord refuses, or that its clients do not draw."""

import re
import unicodedata
from collections.abc import Iterator, Sequence, Sized
from typing import Any

from .actors import Upload
from .components import BUTTON, FILE, GALLERY, INPUT, ROW, SELECT, TEXT, content, is_card, of_type, walk
from .payloads import FILE_LIMIT, Json

Breaches = Iterator[str]

_NAME = re.compile(r"[-_a-z0-9]{1,32}")
_MESSAGE, _UPDATE, _CHOICES, _MODAL = 4, 7, 8, 9
_MARKUP = re.compile(r"^(?:-#|#{1,3}|\d+\.|[-*>]) |\*\*.+?\*\*|<(?:[@#]|t:)[^>]+>", re.MULTILINE)


def drawn_whole(text: str) -> Breaches:
    """Clients stop at 200 markdown nodes: each emoji, bold run, heading, subtext, list item, mention and time."""
    emoji = [one for one in text if unicodedata.category(one) == "So" and one not in "■◧□"]
    yield from _within("markdown nodes in one text", emoji + _MARKUP.findall(re.sub(r"\\.", "", text)), 200)


def in_request(route: str, body: Any, files: Sequence[Upload], old: Json | None = None) -> Breaches:
    """`old` is the message that the request would edit."""
    if body is None:
        return
    if route == "commands":
        yield from _commands(body)
    elif route != "callback":
        yield from _message(body, files, old)
    elif body["type"] == _CHOICES:
        yield from _choices(body["data"]["choices"])
    elif body["type"] in (_MESSAGE, _UPDATE):
        yield from _message(body["data"], files, old)
    elif body["type"] == _MODAL:
        yield from _modal(body["data"])
    elif is_card(body.get("data") or {}):
        yield "a defer with the flag of a card"


def _within(what: str, value: Sized, most: int, least: int = 0) -> Breaches:
    """Text is counted in UTF-16, the stricter of the ways that Discord might count it."""
    size = len(value.encode("utf-16-le")) // 2 if isinstance(value, str) else len(value)
    if not least <= size <= most:
        yield f"{what}: {size:,} is not within {least} to {most:,}: {value!r:.60}"


def _message(body: Json, files: Sequence[Upload], old: Json | None) -> Breaches:
    """An edit is judged by the message that it leaves."""
    old = old or {}
    message = old | body
    kept = {str(attachment["id"]) for attachment in message.get("attachments", ())}
    names = [file.filename for file in files] + [a["filename"] for a in old.get("attachments", ()) if a["id"] in kept]
    if is_card(old) and not is_card(message):
        yield "a card cannot lose its flag"
    elif is_card(message):
        yield from _card(message, names)
    else:
        yield from _plain(message, names)
    if body.get("embeds"):
        yield "an embed, which the bot asks no permission for"
    if content(body) and body.get("allowed_mentions", {"parse": ["everyone"]}).get("parse"):
        yield f"text that may ping anyone it names: {content(body)!r:.60}"
    yield from _within("files", files, 10)
    for file in files:
        yield from _within(file.filename, file.data, FILE_LIMIT)
    for attachment in body.get("attachments", ()):
        yield from _within("alt text", attachment.get("description") or "", 1024)
    yield from _controls(body)


def _plain(message: Json, files: list[str]) -> Breaches:
    text, rows = message.get("content") or "", message.get("components") or []
    yield from _within("content", text, 2000)
    yield from drawn_whole(text)
    if not (text.strip() or files):
        yield "an empty message"
    yield from _within("rows", rows, 5)
    if any(row["type"] != ROW for row in rows):
        yield "a part of a card, without the flag"


def _card(message: Json, files: list[str]) -> Breaches:
    if message.get("content"):
        yield f"a card with content: {message['content']!r:.60}"
    yield from _within("components", list(walk(message)), 40, least=1)
    texts = [text["content"] for text in of_type(message, TEXT)]
    yield from _within("the text of a card", "".join(texts), 4000)
    for text in texts:
        yield from drawn_whole(text)
    if not all(text.strip() for text in texts):
        yield "a blank text in a card"
    media = [one["file"] for one in of_type(message, FILE)]
    media += [item["media"] for gallery in of_type(message, GALLERY) for item in gallery["items"]]
    if (named := {one["url"].removeprefix("attachment://") for one in media}) != set(files):
        yield f"a card shows only the files that it names: it names {sorted(named)} and has {files}"


def _modal(modal: Json) -> Breaches:
    yield from _within("a modal's title", modal["title"], 45, least=1)
    yield from _within("a modal's custom_id", modal["custom_id"], 100, least=1)
    yield from _within("fields", modal["components"], 5, least=1)
    for field in modal["components"]:
        yield from _within("a field's label", field.get("label", ""), 45)
    for field in of_type(modal, INPUT):
        yield from _within("a field's text", field.get("value") or "", field.get("max_length") or 4000)
        yield from _within("a field's placeholder", field.get("placeholder") or "", 100)
    for select in of_type(modal, SELECT):
        if select.get("required", True) and select.get("min_values") == 0:
            yield f"a required select that takes no values: {select['custom_id']}"
    yield from _controls(modal)


def _controls(parent: Json) -> Breaches:
    for row in of_type(parent, ROW):
        yield from _within("controls in a row", row["components"], 1 if of_type(row, SELECT) else 5, least=1)
    for button in of_type(parent, BUTTON):
        yield from _within("label", button["label"].strip(), 80, least=1)
    for select in of_type(parent, SELECT):
        yield from _select(select)
    ids = [component["custom_id"] for component in walk(parent) if "custom_id" in component]
    for custom_id in dict.fromkeys(ids):
        yield from _within("custom_id", custom_id, 100, least=1)
        if ids.count(custom_id) > 1:
            yield f"a custom_id twice in a message: {custom_id}"


def _select(select: Json) -> Breaches:
    options, most = select["options"], select.get("max_values", 1)
    yield from _within("a select's placeholder", select.get("placeholder") or "", 150)
    yield from _within("options", options, 25, least=max(most, 1))
    yield from _within("chosen options", [option for option in options if option.get("default")], most)
    if len({option["value"] for option in options}) < len(options):
        yield f"a value twice in a select: {select['custom_id']}"
    for option in options:
        yield from _within("an option's label", option["label"].strip(), 100, least=1)
        yield from _within("an option's value", option["value"], 100, least=1)
        yield from _within("an option's description", option.get("description") or "", 100)


def _choices(choices: list[Json]) -> Breaches:
    yield from _within("choices", choices, 25)
    for choice in choices:
        yield from _within("a choice's name", choice["name"], 100, least=1)
        yield from _within("a choice's value", str(choice["value"]), 100)


def _commands(commands: list[Json]) -> Breaches:
    yield from _within("commands", commands, 100)
    for command in commands:
        yield from _option(command, f"/{command['name']}")
        yield from _within(f"all the text of /{command['name']}", _text(command), 8000)


def _option(option: Json, where: str) -> Breaches:
    """A command, a subcommand or an option."""
    if not _NAME.fullmatch(option["name"]):
        yield f"{where}: not a name"
    yield from _within(f"the description of {where}", option["description"], 100, least=1)
    if option["description"].endswith("…"):
        yield f"the description of {where} was cut short by discord.py"
    yield from _choices(option.get("choices", []))
    if option.get("choices") and option.get("autocomplete"):
        yield f"{where}: both choices and autocomplete"
    inner = option.get("options", [])
    yield from _within(f"the options of {where}", inner, 25)
    required = [bool(one.get("required")) for one in inner]
    if required != sorted(required, reverse=True):
        yield f"{where}: a required option after an optional one"
    for one in inner:
        yield from _option(one, f"{where} {one['name']}")


def _text(part: Json) -> str:
    own = "".join(str(part.get(key, "")) for key in ("name", "description", "value"))
    return own + "".join(map(_text, part.get("options", []) + part.get("choices", [])))
