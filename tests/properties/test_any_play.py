import pytest

from bot.store import codec
from bot.store.records import UNDO_DEPTH
from rules.core.library import KINDS
from tests.properties.walk import CHANNEL, GM, Walk

pytestmark = pytest.mark.slow


async def test_any_play_ends_in_a_reply_and_a_sound_game(store, system, seed, caplog):
    walk = Walk(store, seed)
    await walk.set_up(system)
    steps, with_hidden_foe = 400, 0
    for step in range(steps):
        if step % 10 == 0:
            await walk.keep_a_foe_hidden()
        with_hidden_foe += await walk.has_hidden_foe()
        before = await walk.stored()
        move, reply = await walk.step()
        stored = await walk.stored()
        game = stored.game
        assert not caplog.records, str(move)
        assert reply.public or reply.private, str(move)
        assert all(len(button.id) <= 100 for message in (reply.public, reply.private) for button in message.buttons)
        assert codec.decode_game(stored.document) == game
        assert stored.revision != before.revision or game == before.game
        assert sorted(game.order) == sorted(one.id for one in game.combatants.values() if not one.foe)
        for one in game.combatants.values():
            assert 0 <= one.health.lost <= (one.health.maximum or one.health.lost)
    assert with_hidden_foe > steps * 0.7


async def test_undoing_fifty_actions_gives_back_each_earlier_game_and_leaves_the_library(store, system, seed):
    async def library():
        return [await store.library.get(CHANNEL, kind) for kind in KINDS]

    walk = Walk(store, seed, without=("undo", "game import", "game delete", "game gm"))
    await walk.set_up(system)
    await walk.keep_a_foe_hidden()
    start, earlier = (await walk.stored()).depth, []
    while len(earlier) < UNDO_DEPTH + seed:
        before = (await walk.stored()).game
        await walk.step()
        if (await walk.stored()).depth > start + len(earlier):
            earlier.append(before)
    kept = await library()
    for expected in earlier[::-1][:UNDO_DEPTH]:
        await walk.run(GM, "undo")
        assert (await walk.stored()).game == expected
    assert await library() == kept and kept[0]
    assert "nothing to undo" in (await walk.run(GM, "undo")).private.lines[0].text
