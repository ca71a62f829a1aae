"""Tidying when Discord does not help. The bot pauses between its edits, so these stories are played side by side."""

import asyncio
import math

import pytest

from tests.loopback import buttons
from tests.process.room import Room

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="session")]


def edits(room, message):
    return [request for request in room.requests("message", "PATCH") if request.params["message"] == message["id"]]


async def stuck(room):
    opening = await room.fight()
    edit = room.fail("message", delay=3600, about=opening["id"])
    await room.do(room.ana, "next")
    await room.until(lambda: edit.hits)
    await room.do(room.bryn, "next")
    await room.shows("Elvae is next")
    assert [request.status for request in edits(room, opening)] == [0]  # still unanswered


async def refused(room, status, code):
    opening = await room.fight()
    room.fail("message", status, code=code, times=math.inf, about=opening["id"])
    await room.do(room.ana, "next")
    second = await room.shows("Bryn is next")
    await room.until(lambda: edits(room, opening))
    await room.do(room.bryn, "next")
    await room.until(lambda: not buttons(second))
    assert len(edits(room, opening)) == 1


async def test_an_edit_that_hangs_or_is_refused_holds_nothing_up(fake):
    refusals = (404, 10008), (403, 50001), (400, 30046)
    await asyncio.gather(stuck(Room(fake)), *(refused(Room(fake), *refusal) for refusal in refusals))
