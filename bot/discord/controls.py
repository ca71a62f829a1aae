"""Buttons, menus and forms as discord.py takes them. They have no callbacks: an id holds its request."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

import discord
from discord import ButtonStyle, ui

from bot.replies.reply import MOST_IN_FIELD, MOST_OPTIONS, Button, Field, Form, Menu, MenuOption, Message

log = logging.getLogger(__name__)

LONGEST_LABEL, LONGEST_OPTION, LONGEST_ID, IN_A_ROW = 80, 100, 100, 5
MOST_ROWS, LONGEST_TITLE = 5, 45
_STYLES = {"main": ButtonStyle.primary, "plain": ButtonStyle.secondary, "danger": ButtonStyle.danger}

Row = list[ui.Item[Any]]


def select_options(options: Sequence[MenuOption]) -> list[discord.SelectOption]:
    return [
        discord.SelectOption(
            label=option.label[:LONGEST_OPTION],
            value=option.value,
            description=option.about[:LONGEST_OPTION] or None,
            default=option.chosen,
        )
        for option in options[:MOST_OPTIONS]
    ]


def _fits(control: Button | Menu) -> bool:
    if len(control.id) > LONGEST_ID:  # Discord would refuse the whole message, and the roll with it
        log.error("%s, of %s, was left out: its id is too long", control.label, control.request.command)
    return len(control.id) <= LONGEST_ID


def rows(message: Message) -> Iterator[Row]:
    """A row for each menu, then the buttons. Those set aside start a row of their own."""
    for menu in filter(_fits, message.menus):
        options = select_options(menu.options)
        least, most = 0 if menu.most > 1 else 1, min(menu.most, len(options))  # one that takes several can be cleared
        yield [ui.Select(custom_id=menu.id, placeholder=menu.label, options=options, min_values=least, max_values=most)]
    for aside in (False, True):
        buttons: Row = [
            ui.Button(label=button.label[:LONGEST_LABEL], style=_STYLES[button.tone], custom_id=button.id)
            for button in message.in_reach
            if button.aside == aside and _fits(button)
        ]
        yield from (buttons[start : start + IN_A_ROW] for start in range(0, len(buttons), IN_A_ROW))


def five_rows(message: Message) -> list[Row]:
    """The rows beneath a message of text. If there are too many, buttons share rows, and the last plain ones go."""
    if len(apart := list(rows(message))) <= MOST_ROWS:
        return apart
    menus = message.menus[: MOST_ROWS - bool(message.in_reach)]
    room = (MOST_ROWS - len(menus)) * IN_A_ROW
    aside = [button._replace(aside=False) for button in message.in_reach if button.aside][:room]
    others = [button for button in message.in_reach if not button.aside][: room - len(aside)]
    return list(rows(Message(menus=menus, buttons=others + aside)))


def modal(form: Form) -> ui.Modal:
    window = ui.Modal(title=form.title[:LONGEST_TITLE], custom_id=form.id, timeout=None)
    window.stop()  # or discord.py would hold on to every form that was ever opened
    for field in form.fields:
        window.add_item(ui.Label(text=field.label[:LONGEST_TITLE], component=_input(field)))
    return window


def _input(field: Field) -> ui.Item[Any]:
    example = field.example[:LONGEST_OPTION] or None
    if options := select_options(field.options):
        return ui.Select(
            custom_id=field.key,
            placeholder=example,
            options=options,
            min_values=int(field.required),
            max_values=min(field.most, len(options)),
            required=field.required,
        )
    return ui.TextInput(
        custom_id=field.key,
        style=discord.TextStyle.long if field.long else discord.TextStyle.short,
        placeholder=example,
        default=field.value[:MOST_IN_FIELD] or None,
        required=field.required,
    )
