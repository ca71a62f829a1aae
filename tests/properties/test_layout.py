"""Whatever is played, every reply is within Discord's limits in both looks, by simcord's reading of them."""

from dataclasses import replace

import pytest
from simcord.components import validate_message_state, validate_modal, walk_components

from bot.cogs.fight.board import live_board
from bot.discord.controls import modal
from bot.discord.messages import is_card, one_payload, payloads
from bot.replies.reply import Bar, Button, File, Line, Menu, MenuOption, Message
from bot.service.undo import Undo
from bot.store.records import SceneKey
from tests.loopback.limits import drawn_whole
from tests.properties.walk import CHANNEL, JUNK, Walk

CARD, FILE_LIMIT = 1 << 15, 10 * 2**20


def accepted(payload):
    """The components of a payload that Discord would take."""
    components = payload["view"].to_components() if "view" in payload else []
    flags, content = CARD * is_card(payload), payload.get("content")
    parts = list(walk_components(validate_message_state(components, flags=flags, content=content, embeds=[])))
    for block in (content or "", *(part.get("content", "") for part in parts)):
        assert not list(drawn_whole(block))
    return parts


def ids(payload):
    return {part["custom_id"] for part in accepted(payload) if "custom_id" in part}


def text(payload):
    return payload.get("content") or "\n".join(part.get("content", "") for part in accepted(payload))


def check(message):
    controls = {control.id for control in (*message.in_reach, *message.menus)}
    for look in ("cards", "plain"):
        drawn = replace(message, look=look)
        pages = payloads(drawn, FILE_LIMIT)
        assert all(text(page) or page["files"] for page in pages)
        assert ids(pages[-1]) == controls
        if is_card(pages[-1]):
            assert look == "cards"
            components = str(accepted(pages[-1]))
            assert all(f"attachment://{file.filename}" in components for file in pages[-1].get("files", ()))
        if message.written:
            assert ids(one_payload(drawn, "More.", was_card=True)) == controls


async def use_a_control(walk, member, reply):
    """Submit the reply's form, or choose in its menus. Returns the next reply, if it has either."""
    random, inputs = walk.random, {}
    parts = reply.form.fields if reply.form else reply.private.menus
    for part in parts:
        if part.options:
            chosen = random.sample(part.options, random.randint(1, min(part.most, len(part.options))))
            inputs[part.key] = tuple(option.value for option in chosen)
        else:
            inputs[part.key] = (random.choice([part.value, *walk.texts.get(part.key, ["7"])] * 9 + JUNK),)
    if not parts:
        return None
    control = reply.form or random.choice([*parts, *reply.private.buttons])
    return walk.note(member, await walk.service.press(replace(walk.call(member), inputs=inputs), control.id))


async def test_any_reply_can_be_sent(store, system, seed, caplog):
    walk = Walk(store, seed)
    await walk.set_up(system)
    for step in range(150):
        move, reply = await walk.step()
        for _ in range(4):
            for message in filter(None, (reply.public, reply.private, *reply.cards)):
                check(message)
            if reply.form:
                validate_modal(modal(reply.form).to_dict())
            if not (reply := await use_a_control(walk, move.member, reply)):
                break
        if step % 10 == 0:
            check((await live_board(walk.store, SceneKey(CHANNEL, CHANNEL)))[0])
        assert not caplog.records, str(move)


def buttons(count):
    return [Button(f"Foe {n}", Undo(), id=f"b{n}") for n in range(count)]


UNDO = Button("Undo", Undo(), id="undo", aside=True)
TURN = Line("Ana is next.", "status", ping=7, keep=True)


@pytest.mark.parametrize(("menus", "count", "kept"), [(0, 24, 24), (0, 30, 24), (3, 9, 9), (4, 4, 4), (4, 9, 4)])
def test_text_keeps_undo_and_its_menus_within_five_rows(menus, count, kept):
    lists = [Menu(f"m{n}", "Who", (MenuOption("Ana", "1"),), Undo(), id=f"m{n}") for n in range(menus)]
    (page,) = payloads(Message([TURN], [UNDO, *buttons(count)], menus=lists), FILE_LIMIT)
    assert ids(page) == {control.id for control in (UNDO, *lists, *buttons(kept))}


def test_a_card_that_must_stay_one_message_is_cut_and_keeps_whose_turn_it_is():
    lines = [Line("Round 1", "headline"), *(Line(f"Goblin skirmisher {n}: 30/30") for n in range(400)), TURN]
    payload = one_payload(Message(lines, [UNDO], look="cards"), "/board shows everyone.")
    assert is_card(payload) and payload["content"] is None and ids(payload) == {"undo"}
    assert all(part in text(payload) for part in ("Round 1", "skirmisher 90:", "/board shows everyone.", "Ana is next"))
    assert "skirmisher 399" not in text(payload)


@pytest.mark.parametrize("count", [1, 27, 28, 40, 70, 150, 400])
@pytest.mark.parametrize(
    "line",
    [
        Line("Imp", bar=Bar(3, 6, boxes=True), small="dazed"),
        Line("Imp", bar=Bar(3, 60), symbol="bloodied"),
        Line("I", "hint"),
        Line("I", "warning", section="turn"),
        Line("🐉" * 30, "headline"),
        Line("🐉" * 300, keep=True),
    ],
)
def test_no_text_has_more_markup_than_a_client_draws(line, count):
    message = Message([Line("Round 1", "headline"), *[line] * count, TURN], [UNDO])
    check(message)
    for look in ("cards", "plain"):
        pages = payloads(replace(message, look=look), FILE_LIMIT)
        drawn, mark = "".join(map(text, pages)), line.text[0]
        assert "files" in pages[-1] or drawn.count(mark) == count * line.text.count(mark)


@pytest.mark.parametrize(("limit", "cause"), [(0, "Attach Files"), (3, "too large")])
def test_a_card_names_no_file_that_cannot_be_sent(limit, cause):
    message = Message([Line("Odds", "headline")], [UNDO], [File("odds.png", b"chart")], look="cards")
    (page,) = payloads(message, limit)
    assert "files" not in page and "attachment://" not in str(accepted(page)) and cause in text(page)


def test_a_card_pings_only_whose_turn_it_is_and_never_privately():
    message = Message([Line("<@8> @everyone", "headline"), TURN], [UNDO], look="cards")
    (page,), (private,) = payloads(message, FILE_LIMIT), payloads(message, FILE_LIMIT, pings=False)
    assert is_card(page) and "<@7>" in text(page) and "<@8>" not in text(page)
    assert page["allowed_mentions"].to_dict() == {"parse": [], "users": [7]}
    assert "<@7>" not in text(private) and private["allowed_mentions"].to_dict() == {"parse": []}
