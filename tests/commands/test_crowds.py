"""A crowded fight is drawn whole."""

import discord
import pytest

from tests.loopback.limits import drawn_whole
from tests.table import parts


@pytest.mark.parametrize(("system", "count"), [("boxes", 28), ("strikes", 40), ("skill", 40)])
async def test_the_gms_panel_is_split_over_blocks_that_a_client_draws(table, system, count):
    await table.gm("game start", system=system)
    await table.ana("char set", hp=30)
    await table.gm("foe add", name="Imp", count=count, hp=30)
    await table.gm("fight start")
    (panel,) = (await table.gm.press("GM", on=table.board_message)).messages
    blocks = [text.content for text in parts(panel, discord.TextDisplay)]
    assert list(drawn_whole("\n".join(blocks)))
    assert not [breach for block in blocks for breach in drawn_whole(block)]
    assert all(f"Imp {number}" in "\n".join(blocks) for number in range(1, count + 1))
