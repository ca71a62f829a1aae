import discord
import pytest

from tests.table import GM_ONLY, markup_of


async def party(table):
    return [one.name for one in (await table.game()).party]


async def test_the_first_name_renames_and_a_further_one_asks(table):
    await table.ana("attack")
    await table.ana("char set", name="Kestrel", hp=30)
    assert await party(table) == ["Kestrel"]
    assert "do you mean Kestrel?" in (await table.ana("char set", name="Kes")).private
    await table.ana.press("Create Kes")
    assert await party(table) == ["Kestrel", "Kes"]
    assert (await table.ana("attack")).acted == ["Kes"]
    await table.ana("attack", as_="kestrel")
    assert (await table.ana("attack")).acted == ["Kestrel"]


async def test_the_gm_makes_characters_for_others(table):
    await table.gm("game start")
    await table.gm("char set", name="Kestrel", hp=30)
    assert (await table.ana("char set", name="kestrel", hp=99)).refused("hands them over")
    assert (await table.ana("char set", name="Mine", player=table.bryn)).refused(GM_ONLY)
    await table.gm("char set", name="Kestrel", player=table.ana)
    assert (await table.ana("attack")).acted == ["Kestrel"]


@pytest.mark.parametrize(
    "name", ["**Imp**_1", 'Kel "Red" D’Arc 🐉', "# Big", "1. One", "||x||", "[a](b)", "`c`", "~~d~~"]
)
async def test_names_are_shown_as_typed(table, name):
    await table.ana("char set", name=name, hp=9)
    assert (await table.ana("attack", rolled="2 3")).public.startswith(f"{name} attacks")


async def test_names_match_without_case_accents_or_curly_quotes(table):
    await table.gm("foe add", name='Kel "Red" D’Arc 🐉')
    await table.gm("foe add", name="Éowyn")
    assert "D’Arc 🐉:" in await table.ana("attack", target='kel "red" d\'arc')
    assert "attacks Éowyn" in await table.ana("attack", target="EOWYN")


@pytest.mark.parametrize("text", ["@everyone", "<@123>", "<@&123>", "<t:1:R>", "https://example.com"])
async def test_text_pings_and_links_nothing(table, text):
    for seen in (await table.ana("roll", expression="d6", label=text), await table.ana("char set", name=text)):
        assert text in seen
        assert text not in markup_of(seen.messages[0])
    sent = [request.json["data"] for request in table.env.http_requests if request.path.endswith("/callback")]
    assert [data["allowed_mentions"] for data in sent] == [{"parse": []}] * 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"name": "A, B"}, "comma"),
        ({"name": "x" * 65}, "64"),
        ({"level": 41}, "1 to 40"),
        ({"hp": 0}, "Hit points must be"),
        ({"stats": "leadr"}, "Did you mean leader?"),
        ({"count": 201}, "200"),
    ],
)
async def test_a_bad_foe_is_refused_and_makes_no_gm(table, options, cause):
    seen = await table.gm("foe add", **{"name": "Imp", **options})
    assert seen.refused(cause)
    assert seen.gms == []


async def test_foes_are_numbered_and_remembered(table):
    assert (await table.gm("foe add", name="Imp", count=2, hp=12)).gms == ["Gwen"]
    await table.gm("power set", name="Sting", damage="d4", as_="Imp")
    await table.gm("foe edit", name="Imp 2", hp=77)
    await table.gm("foe remove", name="imp")
    assert await table.gm.suggest("foe add", "name") == ["Imp"]
    assert await table.ana.suggest("foe add", "name") == []
    await table.gm("foe add", name="IMP")
    await table.gm("foe add", name="imp")
    foes = (await table.game()).foes
    assert [(foe.name, foe.sheet.hp, foe.sheet.default_power.name) for foe in foes] == [
        ("Imp", 12, "Sting"),
        ("Imp 2", 12, "Sting"),
    ]


async def test_changing_the_gms(table):
    await table.gm("game start")
    assert (await table.ana("game start")).refused(GM_ONLY)
    assert (await table.ana("game gm", who=table.ana)).refused("Manage Server")
    assert (await table.gm("game gm", who=table.gm, remove=True)).refused("last GM")
    admins = table.guild.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
    admin = table.person("Admin", roles=[admins])
    assert (await admin("foe show")).refused(GM_ONLY)
    assert (await admin("game gm", who=admins)).gms == ["Gwen", "Admins"]
    assert (await admin("game gm", who=table.gm, remove=True)).gms == ["Admins"]
    assert "No foes" in await admin("foe show")
    assert (await table.gm("foe show")).refused(GM_ONLY)


async def test_each_channel_has_its_own_game(table):
    other = table.guild.create_text_channel("other")
    await table.env.settle()
    await table.gm("foe add", name="Imp")
    assert "Ana is now this game's GM" in await table.ana("game start", channel=other)
    assert "No foes" in await table.ana("foe show", channel=other)


async def test_a_first_name_may_differ_only_in_case(table):
    await table.ana("attack")
    assert (await table.ana("char set", name="ANA")).public.startswith("ANA:")


@pytest.mark.parametrize(
    ("command", "options"), [("char set", {"hp": 41}), ("hp", {"change": "-1"}), ("char away", {})]
)
async def test_a_character_made_under_a_members_name_becomes_theirs(table, command, options):
    await table.gm("game start")
    await table.gm("char set", name="Elvae", hp=30)
    assert "Elvae: 30/30" in await table.elvae("char show")
    await table.elvae(command, **options)
    assert [(one.name, one.player) for one in (await table.game()).party] == [("Elvae", table.elvae.actor.id)]


@pytest.mark.parametrize(
    ("stats", "cure"),
    [("minion", "foe's rank"), ("striker", "in role"), ("hp 20", "in hp"), ("unhidden", "“no hidden”")],
)
async def test_a_word_in_the_wrong_option_is_pointed_to_the_right_one(table, stats, cure):
    assert cure in (await table.gm("foe add", name="Imp", stats=stats)).private


async def test_an_ability_score_is_queried(table):
    assert "for a score of 18, write dex +4" in await table.ana("char set", stats="str +3, dex 18")
    assert "score" not in await table.ana("char set", level=30, stats="dex +10")


async def test_a_foe_that_is_not_the_remembered_one_says_so(table):
    await table.gm("foe add", name="Goblin", hp=12)
    await table.gm("foe add", name="Goblins")
    assert "A new foe" in (await table.gm.press("A new foe")).private
    assert "A new foe" not in await table.gm("foe add", name="goblin")


async def test_a_player_cannot_take_a_thread_from_the_channels_gm(table):
    await table.gm("foe add", name="Imp")
    thread = await table.thread()
    await table.gm("fight start", channel=thread)
    (export,) = (await (await table.gm("game export")).files()).items()
    assert "Ask them to run /game start here" in (await table.ana("game start", channel=thread)).private
    assert GM_ONLY in (await table.ana("game import", file=export, channel=thread)).private
    assert GM_ONLY in (await table.ana("foe add", name="Ogre", channel=thread)).private
    assert (await table.store.load(thread.id)).revision == 0
    await table.gm("fight end", channel=thread)
    assert (await table.game()).fight is None


async def test_who_may_give_a_thread_its_own_game(table):
    assert "Ana is now this game's GM" in await table.ana("game start", channel=(hers := await table.thread()))
    await table.gm("game start")
    assert "This table plays" in await table.ana("game start", system="boxes", channel=hers)
    assert "Gwen is now this game's GM" in await table.gm("game start", channel=await table.thread())
    role = table.guild.create_role("Staff", permissions=discord.Permissions(manage_guild=True))
    manager = table.person("Mo", roles=[role])
    assert "Mo is now this game's GM" in await manager("game start", channel=await table.thread())
