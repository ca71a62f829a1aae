"""Typed text as choices in a menu and as the fields of a form."""

from collections.abc import Iterable, Iterator, Sequence

from bot.replies.reply import MOST_OPTIONS, Field, Form, Menu, MenuOption
from bot.terminal.lines import LineError, option_name, split_options, unclosed
from rules.core.names import counted, did_you_mean, fold, listed, quoted, split

LINE_BREAK = "\\n"  # as typed in a field of several lines


def squeezed(label: str) -> str:
    """A label as it is compared: in any case and spacing."""
    return fold(label).replace(" ", "")


def chosen(options: Iterable[MenuOption]) -> list[MenuOption]:
    return [option for option in options if option.chosen]


def choose(menu: Menu | Field, text: str) -> tuple[MenuOption, ...]:
    """The options, with those that `text` names as the chosen ones."""
    known = {squeezed(option.label): option.value for option in reversed(menu.options)}
    labels = [text] if squeezed(text) in known else split(text)  # a label may hold a comma
    for label in labels:
        if squeezed(label) not in known:
            offered = listed((option.label for option in menu.options), "or", MOST_OPTIONS)
            raise LineError(f"{menu.label} has no option {quoted(label)}. Choose from {offered}.")
    values = {known[squeezed(label)] for label in labels}
    if len(values) > menu.most:
        raise LineError(f"{menu.label} takes at most {counted(menu.most, 'choice')}, and that is {len(values)}.")
    return tuple(option._replace(chosen=option.value in values) for option in menu.options)


def inputs_of(parts: Sequence[Menu | Field]) -> dict[str, tuple[str, ...]]:
    """What Discord would send for these menus or fields as they stand."""
    return {
        part.key: (part.value,)
        if isinstance(part, Field) and not part.options
        else tuple(option.value for option in chosen(part.options))
        for part in parts
    }


def present(field: Field) -> str:
    """What a field holds, as it would be typed."""
    if field.options:
        return ", ".join(option.label for option in chosen(field.options))
    return field.value.replace("\n", LINE_BREAK)


def fields_of(form: Form) -> dict[str, Field]:
    """The fields by the keys that are typed for them."""
    return {option_name(field.key): field for field in form.fields}


def _holding(field: Field, text: str) -> Field:
    if field.options:
        return field._replace(options=choose(field, text))
    return field._replace(value=text.replace(LINE_BREAK, "\n") if field.long else text)


def fill(form: Form, text: str) -> tuple[Form, list[str]]:
    """The form with every good value of `name:Ana hp:30` in it, and what is wrong with the rest."""
    fields, given, faults = fields_of(form), set(), []
    for key, value, start in split_options(fields, text):
        key = key or ("" if form.fields[1:] else next(iter(fields)))
        if not key:
            faults.append(f"Say which field {quoted(value)} is for, as in field:value. The form has {listed(fields)}.")
        elif key not in fields:
            hint = did_you_mean(key, fields) or f"It has {listed(fields)}."
            faults.append(f"The form has no field {quoted(key)}. {hint} If that was part of a value, put it in quotes.")
        elif key in given:
            faults.append(f"{key} is given twice. If one was part of a value, put that value in quotes.")
        elif unclosed(text[start:]):
            faults.append(f"The quote after {key}: is never closed.")
        else:
            given.add(key)
            try:
                fields[key] = _holding(fields[key], value)
            except LineError as error:
                faults.append(str(error))
    return form._replace(fields=tuple(fields.values())), faults or list(_missing(fields))


def _missing(fields: dict[str, Field]) -> Iterator[str]:
    for key, field in fields.items():
        if field.required and not present(field).strip():
            yield f"The form needs {key}:… ({field.label})."
