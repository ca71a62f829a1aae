"""Reading a message or a modal as a person sees it."""

from collections.abc import Iterator

from .payloads import Json

ROW, BUTTON, SELECT, INPUT, TEXT, GALLERY, FILE, LABEL = 1, 2, 3, 4, 10, 12, 13, 18
CARD = 1 << 15  # the flag of Components V2


def walk(parent: Json) -> Iterator[Json]:
    """Every component, however deep, from the top down."""
    single = [parent[key] for key in ("accessory", "component") if key in parent]
    for component in [*(parent.get("components") or ()), *single]:
        yield component
        yield from walk(component)


def of_type(parent: Json, kind: int) -> list[Json]:
    return [component for component in walk(parent) if component["type"] == kind]


def is_card(message: Json) -> bool:
    return bool((message.get("flags") or 0) & CARD)


def content(message: Json) -> str:
    """The text of a message or a card, with its markup."""
    return message.get("content") or "\n".join(text["content"] for text in of_type(message, TEXT))


def buttons(message: Json) -> dict[str, str]:
    """The custom_id of each button on a message, by label."""
    return {one.get("label", ""): one["custom_id"] for one in of_type(message, BUTTON) if "custom_id" in one}


def button(message: Json, label: str) -> str:
    """The custom_id of the button with this label."""
    found = buttons(message)
    if label not in found:
        raise LookupError(f"no {label!r} button, only {list(found)}")
    return found[label]


def menus(message: Json) -> dict[str, Json]:
    """Each select on a message, by placeholder."""
    return {select["placeholder"]: select for select in of_type(message, SELECT)}


def fields(modal: Json) -> dict[str, Json]:
    """Each input of a modal, by label."""
    return {label["label"]: label["component"] for label in of_type(modal, LABEL)}


def chosen(select: Json) -> list[str]:
    """The labels that a select shows as chosen."""
    return [option["label"] for option in select["options"] if option.get("default")]


def values(select: Json, labels: list[str]) -> list[str]:
    """What Discord sends for these choices. It lets nobody choose too many, or what is not offered."""
    offered = {option["label"]: option["value"] for option in select["options"]}
    if len(labels) > select.get("max_values", 1) or not offered.keys() >= set(labels):
        raise LookupError(f"cannot choose {labels}: only {select.get('max_values', 1)} of {list(offered)}")
    return [offered[label] for label in labels]


def filled(field: Json, answer: str | list[str] | None) -> Json:
    """What Discord sends for an input of a modal. With no answer, it stays as it was shown."""
    sent = {"type": field["type"], "custom_id": field["custom_id"]}
    if field["type"] == INPUT:
        sent["value"] = (field.get("value") or "") if answer is None else answer
    else:
        labels = [answer] if isinstance(answer, str) else chosen(field) if answer is None else answer
        sent["values"] = values(field, labels)
    if field.get("required", True) and not (sent.get("value") or sent.get("values")):
        raise LookupError(f"{field['custom_id']} is required")
    return sent
