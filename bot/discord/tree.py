"""The cogs as a discord.py command tree."""

import logging
from collections.abc import Awaitable, Callable
from functools import cache
from inspect import Parameter, Signature
from typing import Any

import aiohttp
import discord
from discord import app_commands

from bot.cogs import commands
from bot.cogs.game.links import Channel
from bot.commands.slash import Command, Option
from bot.commands.suggest import Suggest
from bot.discord.channels import named_channel
from bot.service.invocation import Upload
from bot.store.records import Gm
from rules.actions.characters import Member
from rules.core.action import Request
from rules.errors import RuleError

log = logging.getLogger(__name__)

RunCommand = Callable[[discord.Interaction, Request], Awaitable[None]]
Refuse = Callable[[discord.Interaction, str], Awaitable[None]]
Complete = Callable[[discord.Interaction, Suggest | None, str], Awaitable[None]]

_OUTDATED = "That command has changed, so nothing was done. Restart Discord (Ctrl+R) to get the new one."

_TYPES: dict[type, Any] = {
    Member: discord.User,
    Gm: discord.User | discord.Role,
    Upload: discord.Attachment,
    Channel: app_commands.AppCommandChannel | app_commands.AppCommandThread,
}


def _upload(attachment: discord.Attachment) -> Upload:
    async def read() -> bytes:
        try:
            return await attachment.read()
        except (discord.HTTPException, aiohttp.ClientError) as error:
            raise OSError("Discord did not hand the file over") from error

    return Upload(attachment.filename, attachment.size, read)


def _option_value(interaction: discord.Interaction, option: Option, value: Any) -> object:
    """Convert a member, role, channel or attachment from discord.py's type to ours."""
    if value is None or option.kind not in _TYPES:
        return value
    if isinstance(value, discord.Attachment):
        return _upload(value)
    if option.kind is Channel:
        return named_channel(interaction, value)
    if isinstance(value, discord.Role):
        return Gm(value.id, value.name, role=True)
    return option.kind(value.id, value.display_name)


async def _autocomplete_placeholder(interaction: discord.Interaction, text: str) -> list[app_commands.Choice[str]]:
    """Only marks an option as having suggestions: `Tree` answers them before discord.py would."""
    return []


def _command(command: Command) -> app_commands.Command[Any, ..., None]:
    """Build the discord.py command for one of ours."""
    options = command.options.values()

    async def callback(interaction: discord.Interaction[Any], **values: Any) -> None:
        given = {o.name: _option_value(interaction, o, values[o.parameter]) for o in options}
        await interaction.client.tree.run(interaction, command.request(given))

    # discord.py reads a command's options from its callback's signature, which PEP 362 lets a function declare.
    parameters = [
        Parameter(
            o.parameter,
            Parameter.KEYWORD_ONLY,
            annotation=_TYPES.get(o.kind, o.kind),
            default=Parameter.empty if o.required else None,
        )
        for o in options
    ]
    signature = Signature([Parameter("interaction", Parameter.POSITIONAL_ONLY), *parameters])
    callback.__signature__ = signature  # type: ignore[attr-defined]
    built: app_commands.Command[Any, ..., None] = app_commands.Command(
        name=command.name.split()[-1], description=command.about, callback=callback
    )
    app_commands.describe(**{o.parameter: o.about for o in options})(built)
    for o in options:
        if o.suggest:
            built.autocomplete(o.parameter)(_autocomplete_placeholder)
        if o.choices:
            app_commands.choices(**{o.parameter: [app_commands.Choice(name=c, value=c) for c in o.choices]})(built)
    app_commands.rename(**{o.parameter: o.name for o in options if o.name != o.parameter})(built)
    return built


@cache
def _top_level() -> list[app_commands.Command[Any, ..., None] | app_commands.Group]:
    """The commands and their groups, as Discord lists them."""
    found: list[app_commands.Command[Any, ..., None] | app_commands.Group] = []
    groups: dict[str, app_commands.Group] = {}
    in_servers = app_commands.AppCommandContext(guild=True)
    for command in commands().values():
        built = _command(command)
        group, _, own = command.name.partition(" ")
        if not own:
            built.allowed_contexts = app_commands.AppCommandContext(guild=True, dm_channel=command.in_dms)
            found.append(built)
            continue
        if group not in groups:
            about = ", ".join(name.split()[1] for name in commands() if name.startswith(f"{group} "))
            groups[group] = app_commands.Group(name=group, description=about, allowed_contexts=in_servers)
        groups[group].add_command(built)
    return [*found, *groups.values()]


def _sent_command(interaction: discord.Interaction) -> tuple[str, list[Any]]:
    """The command's full name, and the options that were sent."""
    data: Any = interaction.data
    name, options = data["name"], data.get("options", [])
    while options and "value" not in options[0]:
        name, options = f"{name} {options[0]['name']}", options[0].get("options", [])
    return name, options


def _is_current(interaction: discord.Interaction, sent: list[Any]) -> bool:
    """Whether the command and its options still exist. discord.py would silently drop an outdated app's option."""
    if not isinstance(command := interaction.command, app_commands.Command):
        return False
    known = _option_types(command)
    return all(known.get(option["name"]) == option["type"] for option in sent)


@cache
def _option_types(command: app_commands.Command[Any, ..., Any]) -> dict[str, int]:
    return {parameter.display_name: parameter.type.value for parameter in command.parameters}


class Tree(app_commands.CommandTree[discord.Client]):
    """The slash commands. It answers every interaction, even where discord.py's own tree would only log an error."""

    def __init__(self, client: discord.Client, run: RunCommand, refuse: Refuse, complete: Complete) -> None:
        super().__init__(client, allowed_installs=app_commands.AppInstallationType(guild=True, user=False))
        self.run, self._refuse, self._complete = run, refuse, complete
        for command in _top_level():
            self.add_command(command)

    async def interaction_check(self, interaction: discord.Interaction, /) -> bool:
        """Answer autocomplete requests and refuse outdated commands. Return True to let the command run."""
        name, sent = _sent_command(interaction)
        current = _is_current(interaction, sent)
        if interaction.type is discord.InteractionType.autocomplete:
            focused = next(option for option in sent if option.get("focused"))
            suggest = commands()[name].options[focused["name"]].suggest if current else None
            await self._complete(interaction, suggest, str(focused["value"]))
            return False
        if not current:
            await self._refuse(interaction, _OUTDATED)
        return current

    async def on_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError, /) -> None:
        """Tell the member why a command failed before it reached the service."""
        cause = getattr(error, "original", None)
        if cause is None:
            await self._refuse(interaction, _OUTDATED)
        elif isinstance(cause, RuleError):
            await self._refuse(interaction, str(cause))
        else:
            log.error("Interaction %d (/%s) failed", interaction.id, _sent_command(interaction)[0], exc_info=cause)
            fault = f"The bot hit a fault, and nothing was done. Give its host this number: {interaction.id}."
            await self._refuse(interaction, fault)
