"""Buttons and menus as discord.py takes them. They have no callbacks: an id holds its request."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

import discord
from discord import ButtonStyle, ui

from bot.render.reply import MOST_OPTIONS, Button, Menu, MenuOption, Message

log = logging.getLogger(__name__)

LONGEST_LABEL, LONGEST_OPTION, LONGEST_ID, IN_A_ROW = 80, 100, 100, 5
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
        yield [
            ui.Select(
                custom_id=menu.id, placeholder=menu.label, options=options, max_values=min(menu.most, len(options))
            )
        ]
    for aside in (False, True):
        buttons: Row = [
            ui.Button(label=button.label[:LONGEST_LABEL], style=_STYLES[button.tone], custom_id=button.id)
            for button in message.buttons
            if button.aside == aside and _fits(button)
        ]
        yield from (buttons[start : start + IN_A_ROW] for start in range(0, len(buttons), IN_A_ROW))
