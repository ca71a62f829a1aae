"""The largest games and rolls. The `fake` fixture holds every message to Discord's limits."""

import pytest

from tests.loopback import buttons, content
from tests.process.room import faces, text_of, told, whispers

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="session")]

LONG = "*_🐉" * 19  # grows when it is escaped, and again in UTF-16


async def test_two_hundred_combatants(fake, room):
    await room.do(room.ana, "char set", hp=100)
    await room.do(room.gm, "foe add", name=f"Imp {LONG}"[:58], count=198, hp=5)
    await room.do(room.gm, "foe add", name="Ogre", hp=777)
    await room.do(room.gm, "fight start", rolled="1 20")
    for _ in range(198):  # to the very foot of the board
        await room.do(room.gm, "next")
    await room.shows("Ogre is next")

    await room.do(room.ana, "board")
    board = await room.until(lambda: room.boards[-1] if "Ogre's turn" in text_of(room.boards[-1:]) else None)
    assert "▸ Ogre" in content(board)
    assert "198 × Imp" in text_of([board])
    assert "777" not in text_of([board])
    assert not board["attachments"]

    screen = await told(await room.press(room.gm, board, "GM"), "▸ Ogre")
    assert room.file(screen).count("Imp") == 198
    assert len((await fake.autocomplete(room.ana, "attack", "target")).data["choices"]) == 25
    await told(await room.do(room.ana, "attack", target="🐉"), "Imp")
    await room.do(room.gm, "foe show")
    await room.do(room.gm, "fight end")
    await room.shows("Ana leads")


async def test_a_board_of_two_pages_loses_nobody(room):
    for band in range(50):  # a mob would take one line
        await room.do(room.gm, "foe add", name=f"Goblin sharpshooter of the {band}th", count=2)
    await room.do(room.gm, "fight start", rolled="1 20")
    reply = await room.do(room.ana, "board")
    await told(reply, "49th 2:")
    assert text_of(whispers(reply)).count(": unhurt") == 100
    assert all("▸ Goblin sharpshooter of the 0th 1:" in content(board) for board in room.boards)


async def test_fifty_powers(fake, room):
    await room.fight()
    for number in range(50):
        await room.do(room.bryn, "power set", name=f"{number:02} {LONG}", damage="d8")
    listing = await room.do(room.bryn, "power list")
    await room.until(lambda: "49 *" in text_of(whispers(listing)) or whispers(listing)[-1]["attachments"])
    assert len((await fake.autocomplete(room.bryn, "attack", "power")).data["choices"]) == 25

    await room.do(room.ana, "combo")
    card = await room.shows("who is in?")
    (menu,) = whispers(await room.press(room.bryn, card, "Join"))
    while "More" in buttons(menu):
        (menu,) = whispers(await room.press(room.bryn, menu, "More"))
    await room.press(room.bryn, menu, next(label for label in buttons(menu) if label.startswith("49")))
    assert await room.shows("✓ Bryn\n49") is card


async def test_a_thousand_dice_are_all_shown(room):
    await room.do(room.ana, "roll", expression="1000d6")
    await room.shows("]")
    dice = faces(text_of(room.messages))
    assert len(dice) == 1000
    assert room.saying(f"Ana rolls {sum(dice)}")
    await room.do(room.bryn, "roll", expression="1000d1000000")
    assert len(faces(room.file(await room.shows("Bryn rolls")))) == 1000


async def test_a_page_never_ends_inside_a_die(room):
    await room.do(room.ana, "roll", expression="200d1000000", rolled="12345 " * 200)
    await room.shows("]")
    assert faces(text_of(room.messages)) == [12345] * 200


async def test_the_next_turn_is_named_after_the_longest_attack(room):
    await room.fight()
    await room.do(room.ana, "attack", damage="100d1000000", rolled="10")
    assert "Ana attacks Ogre" in text_of(room.messages)
    assert f"<@{room.bryn.user_id}>" in content(await room.shows("Bryn is next"))
