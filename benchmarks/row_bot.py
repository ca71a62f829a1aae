"""The least that a bot which saves can do on our stack: /save commits one row to the disk, and then replies."""

import asyncio

import discord
from discord import app_commands
from sqlalchemy import BigInteger, Column, MetaData, Table, Text, insert
from sqlalchemy.ext.asyncio import create_async_engine

from benchmarks.echo_bot import EchoBot, run

rows = Table("rows", MetaData(), Column("interaction", BigInteger, primary_key=True), Column("text", Text))
ADD = insert(rows)
engine = create_async_engine("sqlite+aiosqlite:///rows.db", pool_size=1, max_overflow=0)
one_writer = asyncio.Lock()  # SQLite would otherwise have writers sleep and retry, which is slower


@app_commands.command(description="Save it, and say it back")
async def save(interaction: discord.Interaction, text: str) -> None:
    async with one_writer, engine.begin() as connection:
        await connection.execute(ADD, {"interaction": interaction.id, "text": text})
    await interaction.response.send_message(text)


class RowBot(EchoBot):
    async def setup_hook(self) -> None:
        async with engine.begin() as connection:
            await connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            await connection.exec_driver_sql("PRAGMA synchronous=FULL")
            await connection.run_sync(rows.metadata.create_all)
        self.tree.add_command(save)
        await super().setup_hook()

    async def close(self) -> None:
        await super().close()
        await engine.dispose()


if __name__ == "__main__":
    run(RowBot)
