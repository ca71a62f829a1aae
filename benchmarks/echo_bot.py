"""A bare discord.py bot with one command, /echo: the peer that Strikechain's speed and memory are measured against."""

import os
import sys
from typing import Any

import discord
from discord import app_commands
from discord.http import Route


@app_commands.command(description="Say it back")
@app_commands.describe(text="What to say")
async def echo(interaction: discord.Interaction, text: str) -> None:
    await interaction.response.send_message(text)


class EchoBot(discord.AutoShardedClient):
    def __init__(self, shard_count: int | None, shard_ids: list[int] | None) -> None:
        shards: dict[str, Any] = {"shard_count": shard_count, "shard_ids": shard_ids}
        super().__init__(
            intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none(), **shards
        )
        self.tree = app_commands.CommandTree(self)
        self.tree.add_command(echo)

    async def setup_hook(self) -> None:
        await self.tree.sync()

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """The fake does not need the five seconds that Discord wants between identifies."""


def run(kind: type[EchoBot]) -> None:
    """Run a bot of this class against the fake Discord."""
    url = os.environ.get("FAKE_DISCORD_URL")
    # The variable alone is not enough: the redirect must have been loaded too.
    if not url or not Route.BASE.startswith(url):
        sys.exit("The echo bot needs FAKE_DISCORD_URL and its redirect: start it with tests.loopback.BotProcess.")
    count, ids = os.environ.get("SHARD_COUNT"), os.environ.get("SHARD_IDS")
    bot = kind(int(count) if count else None, [int(shard) for shard in ids.split(",")] if ids else None)
    bot.run(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    run(EchoBot)
