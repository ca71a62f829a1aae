"""Python's settings, which keep a long request from holding up other tables."""

import asyncio
import gc
import sys
import threading

import pytest

from bot.hosting import interpreter


@pytest.fixture(autouse=True)
def restored(monkeypatch):
    monkeypatch.setattr(gc, "freeze", lambda: None)  # unfreezing would also thaw what the test run has frozen
    threshold, interval = gc.get_threshold(), sys.getswitchinterval()
    yield
    gc.set_threshold(*threshold)
    sys.setswitchinterval(interval)


async def test_full_collections_are_put_off_until_the_last_long_request_ends(monkeypatch):
    monkeypatch.setattr(interpreter, "_LONG_REQUEST", 0)
    interpreter.tune()
    usual = gc.get_threshold()
    with interpreter.serving():
        assert gc.get_threshold() == usual
        with pytest.raises(RuntimeError), interpreter.serving():
            await asyncio.sleep(0.01)
            raise RuntimeError
        assert gc.get_threshold()[2] > usual[2]
    assert gc.get_threshold() == usual


async def test_twenty_tables_long_work_leaves_a_thread_for_another_tables_action():
    interpreter.tune()
    done = threading.Event()
    long_work = [asyncio.create_task(asyncio.to_thread(done.wait, 10)) for _ in range(20)]
    await asyncio.create_task(asyncio.to_thread(done.set))
    assert all(await asyncio.gather(*long_work))
