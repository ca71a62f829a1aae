"""Portraits on sheets and attack cards."""

import discord
import pytest

from bot.discord.layout import MOST_COMPONENTS, card
from bot.replies.reply import Button, Line, Message, Portrait
from rules.core.action import Next
from tests.table import labels, parts

MIRA, IMP = "https://example.com/mira.png?size=2", "https://example.com/imp.png"
SYSTEMS = pytest.mark.parametrize("system", ["strikes", "boxes", "skill"])


def pictures(*messages):
    return [one.media.url for message in messages for one in parts(message, discord.ThumbnailComponent)]


def public(seen):
    return [message for message in seen.messages if not message.flags.ephemeral]


def give_avatar(table, person):
    table.env.backend.users[person.actor.id].avatar = "a1b2"


async def test_a_portrait_is_set_kept_and_removed(table):
    assert pictures(*(await table.ana("char set", portrait=f" {MIRA} ")).messages) == [MIRA]
    await table.ana("char set", hp=30)
    assert pictures(*(await table.bryn("char show", name="Ana")).messages) == [MIRA]
    seen = await table.ana("char set", portrait="None")
    assert (pictures(*seen.messages), seen.after.game.party[0].sheet.portrait) == ([], None)


async def test_what_is_no_https_link_is_refused(table):
    for link, cause in {
        "http://example.com/a.png": "starts with https://",
        "mira.png": "starts with https://",
        "https://example.com/my mira.png": "a space",
        "https://example.com/a\nb": "a space",
        "https://example.com/<a>": "'<'",
        "https://example.com/100%": "'%'",
        "https://example.com/é.png": "'é'",
        "https://": "site's name",
        "https://example/a.png": "site's name",
        "https://example..com/a.png": "site's name",
        "https://-a.example.com/a.png": "site's name",
        "https://me:pw@example.com/a.png": "site's name",
        "https://example.com:99999/a.png": "site's name",
        "https://example.com/" + "a" * 1000: "at most 1,000",
    }.items():
        assert (await table.ana("char set", portrait=link)).refused(cause), link


async def test_an_attachment_is_warned_of_once(table):
    link = "https://cdn.discordapp.com/attachments/1/2/a.png?ex=1&is=2&hm=3&"
    assert "expire" in await table.ana("char set", portrait=link)
    assert "expire" not in await table.ana("char set", hp=9)
    assert "expire" not in await table.ana("char set", portrait=MIRA)
    assert "expire" in (await table.gm("foe save", name="Imp", portrait=link)).private


@SYSTEMS
async def test_an_attack_shows_who_makes_it(table, system):
    await table.gm("game start", system=system)
    await table.ana("char set", hp=300, portrait=MIRA)
    await table.gm("foe save", name="Imp", hp=900, rank="solo", portrait=IMP)
    assert pictures(*public(await table.gm("foe add", name="Imp"))) == []
    await table.gm("fight start")
    assert pictures(*public(await table.gm("attack", as_="Imp", traits="ranged"))) == [IMP]
    assert pictures(*public(await table.ana("attack", traits="ranged"))) == [MIRA]


async def test_a_skill_attack_shows_it_when_it_resolves(table):
    await table.gm("game start", system="skill")
    await table.ana("char set", hp=30, portrait=MIRA)
    await table.gm("foe add", name="Imp", hp=90)
    await table.gm("fight start")
    await table.ana("attack")
    await table.gm("round roll")
    seen = await table.gm("round resolve")
    assert "Ana attacks Imp" in seen.public
    assert pictures(*seen.messages) == [MIRA]


async def test_a_hidden_foes_portrait_is_the_gms(table):
    await table.gm("game start", system="skill")
    await table.ana("char set", hp=30)
    await table.gm("foe add", name="Shade", hp=90, stats="hidden")
    assert pictures(*(await table.gm("foe edit", name="Shade", portrait=IMP)).messages) == [IMP]
    await table.gm("fight start")
    assert pictures(*(await table.gm("attack", as_="Shade")).messages) == [IMP]
    assert pictures(*table.ana.history()) == []


async def test_the_players_avatar_stands_in_while_it_is_known(table):
    give_avatar(table, table.ana)
    (avatar,) = pictures(*(await table.ana("char set", hp=30)).messages)
    assert f"/avatars/{table.ana.actor.id}/a1b2" in avatar
    assert pictures(*(await table.bryn("char show", name="Ana")).messages) == [avatar]
    assert pictures(*(await table.ana("char set", name="Wolf", stats="companion")).messages) == []
    assert "a1b2" not in (await table.stored()).document
    await table.restart()
    assert pictures(*(await table.bryn("char show", name="Ana")).messages) == []
    assert pictures(*(await table.ana("attack")).messages) == [avatar]
    assert pictures(*(await table.ana("char set", portrait=MIRA)).messages) == [MIRA]


async def test_a_tidied_card_keeps_its_picture(table):
    give_avatar(table, table.ana)
    (first,) = (await table.ana("attack")).messages
    await table.bryn("attack")
    (tidied,) = [message for message in table.history() if message.id == first.id]
    assert (labels(first), labels(tidied)) == (["Undo"], [])
    assert pictures(tidied) == pictures(first) != []


async def test_the_plain_look_has_no_picture(table):
    await table.gm("game start")
    await table.plain()
    await table.ana("char set", portrait=MIRA)
    (message,) = (await table.ana("attack")).messages
    assert (pictures(message), "example.com" in message.content) == ([], False)


def test_a_full_card_loses_its_picture_first():
    def size(lines, *more):
        crowd = [Line("💥" * 100)] * lines  # a block each
        buttons = [Button(str(n), Next(who=n), id=str(n)) for n in range(20)]
        view = card(Message.of([*crowd, *buttons, *more]))
        return view and view.total_children_count

    sizes = {size(lines): size(lines, Portrait("Mira", MIRA, None)) for lines in range(1, 18)}
    assert [sizes[bare] for bare in (38, 39, MOST_COMPONENTS)] == [40, 39, 40]
