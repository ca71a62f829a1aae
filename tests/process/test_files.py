"""Files, both ways, and the commands that are slow by nature."""

import pytest

from tests.loopback import Upload
from tests.process.room import PATIENCE, Room, text_of, told

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="session")]


async def test_a_fight_is_exported_and_played_on_in_another_channel(fake, room):
    await room.fight()
    await room.do(room.gm, "hp", who="Ogre", change="-77")
    export = await room.do(room.gm, "game export")
    assert export.private
    file = Upload("game.json", room.file(export.message).encode())

    other = Room(fake)
    fake.faults.add("download", 404)
    await told(await other.do(other.gm, "game import", file=file), "could not be read")
    await told(await other.do(other.gm, "game import", file=file), "Imported")
    await other.board("Ana's turn")
    await told(await other.do(other.gm, "foe show"), "700/777")
    assert "777" not in text_of(other.messages)


async def test_a_defer_is_filled_by_editing_it_files_and_all(fake, room):
    await room.do(room.gm, "foe add", name="Ogre")
    slow = fake.prepare(room.gm, "log")
    slow.interaction["id"] = str(int(slow.interaction["id"]) - (2000 << 22))
    await (await fake.deliver(slow)).finished(PATIENCE)
    assert (slow.type, slow.private) == (5, True)
    assert "Ogre" in room.file(slow.message)
    assert room.requests("response", "PATCH")[-1].files
    assert not any(request.files for request in room.requests("followup"))


async def test_a_forecast_defers_at_once_and_holds_up_no_play(fake, room):
    await room.do(room.ana, "char set", hp=10)
    await room.do(room.gm, "foe add", name="Imp", hp=5)
    forecast = await fake.slash(room.gm, "forecast")
    await room.do(room.ana, "hp", change="-1")
    await room.shows("9/10")
    assert forecast.type == 5
    await told(forecast, "%")
