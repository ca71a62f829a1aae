"""Several fights in one game: where a thread plays, what each scene has of its own, and what all share."""

import json

import discord
import pytest

from rules.core.scenes import fighters
from tests.table import GM_ONLY, is_board, labels, text_of

PART, OWN = "Part of the channel's fight", "A scene of its own"


@pytest.fixture
async def party(table):
    await table.gm("game start")
    for player in (table.ana, table.bryn, table.dov):
        await player("char set", hp=40, damage="d6")
    return table


async def fight_in(table, channel, who, foe="Imp"):
    """A scene in which these characters fight one foe, and go first."""
    gm = table.gm.at(channel)
    await gm("scene start")
    await gm("foe add", name=foe, hp=90)
    return await gm("fight start", with_=who, rolled="20 1")


@pytest.fixture
async def crypt(party):
    await fight_in(party, thread := await party.thread("Crypt"), "Ana")
    return thread


@pytest.fixture
async def tavern(party):
    await fight_in(party, thread := await party.thread("Tavern"), "Bryn", "Thug")
    return thread


async def log(person, **options):
    return "".join(data.decode() for data in (await (await person("log", **options)).files()).values())


def names(combatants):
    return [one.name for one in combatants]


async def test_one_channel_never_meets_the_word(party):
    said = [await party.gm("foe add", name="Imp"), await party.gm("fight start"), await party.ana("attack")]
    said += [await party.gm("board"), await party.gm("undo"), await party.gm("fight end"), await party.gm("log")]
    assert not any("scene" in repr(seen).lower() or "Join the" in repr(seen) for seen in said)
    assert not (await party.game()).scenes


# A thread decides once


async def test_a_public_thread_becomes_a_scene_when_foes_come_with_those_who_have_played_there(party):
    thread = await party.thread()
    await party.ana("roll", channel=thread, expression="d20")
    await party.dov("attack", channel=thread, target="a rat")
    assert not (await party.game()).scenes
    seen = await party.gm("foe add", channel=thread, name="Imp")
    assert "now a scene" in seen.public and names(seen.after.here.foes) == ["Imp"]
    assert names((await party.gm("fight start", channel=thread)).after.here.party) == ["Ana", "Dov"]
    assert not ((await party.game()).foes or (await party.game()).fight)


async def test_a_hidden_foe_makes_a_scene_without_a_word_to_the_table(party):
    seen = await party.gm("foe add", channel=await party.thread(), name="Imp", stats="hidden")
    assert "now a scene" in seen.private and not seen.public


async def test_the_first_gm_of_a_game_may_begin_in_a_thread(table):
    seen = await table.gm("foe add", channel=await table.thread(), name="Imp")
    assert seen.gms == ["Gwen"] and "Gwen is now this game's GM" in seen and seen.after.scene


@pytest.mark.parametrize("command", ["attack", "next", "combo"])
async def test_while_its_channel_fights_a_thread_is_asked_once(party, command):
    await party.gm("foe add", name="Imp", hp=90)
    await party.gm("fight start", rolled="20 1")
    ana = party.ana.at(await party.thread())
    assert (await ana(command)).buttons == [PART, OWN]
    assert (await ana.press(PART)).public
    await party.restart()
    assert (await party.bryn("attack", channel=ana.channel)).harm.keys() <= {"Imp"}
    assert (await party.combatant("Bryn")).actions == 1 and not (await party.game()).scenes


async def test_rolls_checks_sheets_and_counters_never_ask(party):
    await party.gm("foe add", name="Imp")
    await party.gm("fight start")
    ana = party.ana.at(await party.thread())
    said = [await ana("roll", expression="d6"), await ana("check", skill="stealth"), await ana("char set", level=2)]
    said += [await ana("counter", name="gold", change="+5"), await ana("power set", name="Jab", damage="d4")]
    assert all(seen.public and PART not in seen.buttons for seen in said)


async def test_an_undo_in_a_thread_asks_before_it_reaches_the_channels_fight(party):
    await party.gm("foe add", name="Imp", hp=90)
    gm = party.gm.at(await party.thread())
    assert (await gm("undo")).buttons == [PART, OWN]
    seen = await gm.press(OWN)
    assert "nothing to undo" in seen and "now a scene" in seen and names((await party.game()).foes) == ["Imp"]


async def test_a_private_thread_is_always_asked_and_may_be_the_gms_back_room(party):
    gm = party.gm.at(await party.thread("Prep", [party.gm]))
    assert (await gm("foe add", name="Imp")).buttons == [PART, OWN]
    await gm.press(PART)
    await gm("fight start")
    assert names((await party.game()).foes) == ["Imp"] and "Round 1" in party.board
    assert not any(map(is_board, gm.history()))


async def test_a_form_survives_the_question(party):
    await party.gm("foe add", name="Imp")
    gm = party.gm.at(await party.thread())
    await gm.submit(await gm.press("Add foes", on=await gm("help")), name="Rat", hp="12")
    seen = await gm.press(OWN)
    assert [(foe.name, foe.sheet.hp) for foe in seen.after.here.foes] == [("Rat", 12)]


async def test_two_answers_to_the_question_agree(party):
    await party.gm("foe add", name="Imp")
    thread = await party.thread()
    gm, ana = party.gm.at(thread), party.ana.at(thread)
    await gm("foe add", name="Rat")
    await ana("attack", target="a crate")
    await gm.press(OWN)
    await ana.press(PART)
    assert (await party.combatant("Imp")).health.lost == 0 and (await party.stored(thread)).scene


async def test_game_start_in_a_thread_still_makes_a_separate_game(party):
    thread = await party.thread()
    await party.gm("game start", channel=thread, system="boxes")
    assert (await party.store.load(thread.id)).game.system == "boxes" and (await party.game()).system == "strikes"


# Other channels and forums


async def test_another_channel_becomes_a_scene_and_its_threads_follow_it(party):
    arena = party.guild.create_text_channel("arena")
    assert (await party.gm("scene start", channel=arena)).refused("give its channel")
    assert (await party.ana("scene start", channel=arena, of=party.channel)).refused("takes a GM")
    await party.gm("scene start", channel=arena, of=party.channel)
    await party.ana.at(arena).press("Join the scene")
    await party.gm("foe add", channel=arena, name="Imp", hp=90)
    assert (await party.gm("fight start", channel=arena, rolled="20 1")).acting == ["Ana"]
    ana = party.ana.at(await party.thread(of=arena))
    await ana("attack", rolled="5 1 1 1")
    await ana.press(PART)
    assert (await party.stored(arena)).here.foes[0].health.lost == 3


async def test_a_button_makes_every_post_a_scene_until_it_is_unlinked(party):
    forum = party.guild.create_forum_channel("quests")
    first, own, second, third = [await party.post(forum, name) for name in ("One", "Own", "Two", "Three")]
    await party.dov("game start", channel=own)
    await party.gm("scene start", channel=first, of=party.channel)
    assert (await party.gm.at(first).press("Make every post a scene")).refused("Manage Threads")
    role = party.guild.create_role("Moderators", permissions=discord.Permissions(manage_threads=True))
    await party.gm("game gm", who=(moderator := party.person("Mo", roles=[role])))
    await moderator("scene start", channel=await party.post(forum, "More"), of=party.channel)
    await moderator.at(forum.threads[-1]).press("Make every post a scene")
    seen = await party.ana("attack", channel=second, target="a rat")
    assert "now a scene" in seen and names(seen.after.here.party) == ["Ana"] and seen.after.game.scenes[3].name == "Two"
    assert (await party.ana("char show", channel=own)).refused("no character")
    await party.gm("game unlink", channel=second)
    assert "40/40" in await party.ana("char show", channel=second)
    assert (await party.ana("char show", channel=third)).refused("no character")


async def test_a_post_where_someone_has_rolled_can_still_become_a_scene(party):
    post = await party.post(party.guild.create_forum_channel("quests"), "Road")
    assert "separate game" in await party.ana("attack", channel=post)
    assert (await party.bryn("scene start", channel=post, of=party.channel)).refused("takes a GM")
    await party.gm("scene start", channel=post, of=party.channel)
    await party.gm.at(post).press("Delete it, and be a scene")
    assert "40/40" in await party.ana("char show", channel=post)


async def test_a_game_with_another_members_sheet_is_not_offered_for_deletion(party):
    other = party.guild.create_text_channel("other")
    await party.ana("char set", channel=other, hp=9)
    assert (await party.gm("scene start", channel=other, of=party.channel)).refused("a game of its own")


async def test_joining_in_a_fresh_thread_makes_it_a_scene(party):
    await party.gm("foe add", name="Shade", stats="hidden")  # a question would give it away
    thread = await party.thread()
    assert "Ana joins the scene" in await party.ana("fight join", channel=thread)
    assert names((await party.gm("fight start", channel=thread)).after.here.party) == ["Ana"]


async def test_a_manager_frees_a_channel_and_its_fight_waits_for_another_place(party):
    arena = party.guild.create_text_channel("arena")
    await party.gm("scene start", channel=arena, of=party.channel)
    await fight_in(party, arena, "Ana")
    role = party.guild.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
    assert (await party.ana("game unlink", channel=arena)).refused("Only a GM")
    await party.person("Mo", roles=[role])("game unlink", channel=arena)
    assert (await party.ana("char show", channel=arena)).refused("no character")
    gm = party.gm.at(await party.thread())
    await gm("scene list")
    assert (await gm.press("Carry on here: arena")).acting == ["Ana"]


async def test_the_last_place_of_a_game_is_never_given_up(party):
    arena = party.guild.create_text_channel("arena")
    await party.gm("scene start", channel=arena, of=party.channel)
    await party.env.bot.get_channel(party.channel.id).delete()
    await party.env.settle()
    await party.gm("scene end", channel=arena)
    assert "last channel" in await party.gm("game unlink", channel=arena)
    assert await (await party.gm("game export", channel=arena)).files()


async def test_scene_start_says_why_not(party, crypt):
    assert (await party.gm("scene start")).refused("game's own channel")
    assert (await party.gm("scene start", channel=crypt)).refused("a scene already")
    assert (await party.ana("scene start", channel=await party.thread())).refused(GM_ONLY)
    assert (await party.gm("scene end")).refused("no scene")


# What each has, and what they share


async def test_each_scene_has_its_own_foes_turns_board_and_log(party, crypt, tavern):
    assert (await party.ana("attack", channel=crypt, rolled="5 1 1 1")).harm == {"Imp": 3}
    assert (await party.bryn("attack", channel=tavern, target="Imp")).refused("Imp")
    assert [names((await party.stored(place)).here.party) for place in (crypt, tavern, None)] == [
        ["Ana"],
        ["Bryn"],
        ["Dov"],
    ]
    (here,), (there,) = ([text_of(m) for m in party.history(place) if is_board(m)] for place in (crypt, tavern))
    assert "Imp's turn" in here and "Bryn's turn" in there and "Thug" not in here
    assert "Ana attacks" in await log(party.gm.at(crypt)) and "Imp" not in await log(party.gm.at(tavern))
    assert "Imp" not in await log(party.gm)


async def test_the_channel_fights_with_whoever_is_in_no_other_fight_and_not_away(party, crypt):
    await party.bryn("char away")
    assert names((await party.gm("fight start")).after.here.party) == ["Dov"]


async def test_one_who_fights_elsewhere_rolls_and_spends_but_is_not_healed_or_doubled(party, crypt, tavern):
    ana = party.ana
    await ana("counter", name="gold", change="=9")
    assert (await ana("attack", target="a rat")).public and (await ana("check", skill="stealth")).public
    assert (await ana("counter", name="gold", change="-2")).public
    assert (await ana.at(crypt).press("Attack")).acted == ["Ana"]  # her button there is still good
    for seen in (await party.gm("hp", who="Ana", change="-5"), await ana("attack", channel=tavern)):
        assert seen.refused("Ana is in a fight in Crypt") and seen.buttons == ["Take Ana out of it"]
    assert (await party.gm("fight start", with_="Ana")).refused("in a fight in Crypt")


async def test_one_who_plays_in_the_wrong_place_is_told_where_her_fight_is(party, crypt):
    seen = await party.ana("attack", target="Imp")
    assert "no part of that fight" in seen.private and f"/{crypt.id})" in seen.private and "Crypt" not in seen.public
    for command in ("next", "combo"):
        assert (await party.ana(command)).refused("Ana is in a fight in Crypt")
    assert "not in this one: Ana" in await party.gm("fight start")


async def test_a_lower_maximum_is_no_way_to_heal_from_elsewhere(party, crypt):
    await party.gm("hp", channel=crypt, who="Ana", change="-39")
    assert (await party.ana("char set", hp=2)).refused("in a fight")
    assert (await party.ana("char set", hp=50)).public and await party.lost("Ana") == [39]


async def test_she_moves_with_her_wounds_and_her_old_scene_is_told(party, crypt, tavern):
    await party.gm("hp", channel=crypt, who="Ana", change="-7")
    ana = party.ana.at(tavern)
    await ana.press("Join the fight")
    await ana.press("Take Ana out of it")
    seen = await ana.press("Bring Ana here")
    assert names(seen.after.here.party) == ["Ana", "Bryn"] and seen.health("Ana").lost == 7
    assert any("Ana leaves the fight" in text_of(message) for message in party.history(crypt))
    assert dict(fighters(await party.game())) == {1: (), 2: (1, 2)}


async def test_the_gm_pulls_someone_out_of_a_stalled_fight_and_a_stranger_cannot(party, crypt):
    assert (await party.bryn("fight leave", who="Ana")).refused("not your character")
    assert "Ana has left that fight" in await party.gm("fight leave", who="Ana")
    assert names((await party.stored()).here.party) == ["Ana", "Bryn", "Dov"]
    assert names((await party.gm("undo", channel=crypt)).after.here.party) == ["Ana"]


async def test_the_system_waits_for_every_scene(party, crypt):
    assert (await party.gm("game start", system="boxes")).refused("another scene")
    await party.gm("fight end", channel=crypt)
    game = (await party.gm("game start", system="boxes")).after.game
    assert {one.health.unit for one in game.party} == {"half boxes"}


async def test_a_character_named_like_another_scenes_foe_is_no_clash(party, crypt):
    assert (await party.elvae("char set", name="Imp")).public
    seen = await party.elvae("fight join", channel=crypt)
    assert sorted(names(seen.after.here.combatants.values())) == ["Ana", "Imp", "Imp 2"]


# Undo stays at home


async def test_an_undo_leaves_what_other_scenes_did_to_the_same_character(party, crypt, tavern):
    await party.gm("hp", channel=crypt, who="Ana", change="-7")
    await party.ana("counter", name="gold", change="=9")
    await party.bryn("attack", channel=tavern, rolled="5 1 1 1")
    await party.restart()
    await party.gm("undo", channel=crypt)
    ana = await party.combatant("Ana")
    assert (ana.health.lost, ana.counters[0].value, (await party.stored(tavern)).here.foes[0].health.lost) == (0, 9, 3)


async def test_so_does_an_undo_in_the_games_own_channel(party, crypt):
    await party.gm("hp", who="Dov", change="-7")
    await party.dov("char set", channel=crypt, level=3)
    dov = (await party.gm("undo")).after.game.party[2]
    assert (dov.health.lost, dov.sheet.level) == (0, 3)


@pytest.mark.parametrize("large", [False, True])
async def test_a_step_from_before_the_first_scene_can_still_be_undone(party, large, monkeypatch):
    if large:
        monkeypatch.setattr("bot.store.store.LARGE", 0)
    await party.gm("hp", who="Dov", change="-5")
    await party.gm("hp", who="Dov", change="-6")
    await fight_in(party, crypt := await party.thread(), "Ana")
    await party.gm("hp", channel=crypt, who="Ana", change="-7")
    assert [(await party.gm("undo")).harm for _ in range(2)] == [{"Dov": -6}, {"Dov": -5}]
    assert await party.lost("Ana") == [7] and (await party.stored(crypt)).here.fight


@pytest.mark.parametrize(
    ("later", "cause"),
    [
        (("fight rest", {"kind": "extended"}), "another scene has changed Ana's health"),
        (("fight start", {}), "Ana has joined another fight"),
        (("char remove", {"name": "Ana"}), "has been removed"),
        (("char away", {"name": "Ana"}), "Ana's turn, who is now away"),
    ],
)
async def test_an_undo_refuses_what_another_scene_has_built_on(party, crypt, later, cause):
    gm = party.gm.at(crypt)
    await gm("hp", who="Ana", change="-7")
    await gm("fight end")
    await party.gm(later[0], **later[1])
    seen = await gm("undo")
    seen = await gm("undo") if seen.public else seen
    assert seen.refused("cannot be taken back") and cause in seen


async def test_a_counter_that_two_scenes_have_changed_is_not_undone(party, crypt):
    await party.ana("counter", name="gold", change="=10")
    await party.ana("counter", channel=crypt, name="gold", change="-5")
    await party.ana("counter", name="gold", change="+5")
    assert (await party.gm("undo", channel=crypt)).refused("Ana's gold")
    await party.gm("undo")
    assert (await party.gm("undo", channel=crypt)).after.game.party[0].counters[0].value == 10


async def test_an_undo_makes_no_second_counter_of_one_name(party, crypt):
    await party.ana("counter", name="gold", change="=10")
    await party.ana("counter", channel=crypt, name="gold", change="remove")
    await party.ana("counter", name="Gold", change="=1")
    assert (await party.gm("undo", channel=crypt)).refused("Ana's gold")


async def test_fix_takes_its_own_scenes_newest_roll(party, crypt, tavern):
    await party.ana("attack", channel=crypt, rolled="5 1 1 1")
    await party.bryn("attack", channel=tavern, rolled="5 2 2 2")
    assert (await party.gm("fix", channel=crypt, damage="d6+1")).harm == {"Imp": 3}
    assert (await party.stored(tavern)).here.foes[0].health.lost == 6


async def test_each_scene_keeps_its_own_fifty_steps(party, crypt):
    for _ in range(51):
        await party.gm("counter", name="gold", change="+1")
    assert not (await party.gm("undo", channel=crypt)).after.here.fight


# /scene list, and what is private


async def test_the_list_puts_your_own_turn_first_with_a_link_and_a_time(party, crypt, tavern):
    for person, first, second in ((party.ana, "Crypt", "Tavern"), (party.bryn, "Tavern", "Crypt")):
        text = (await person("scene list")).private
        assert "waited for in 1 scene" in text and text.index(first) < text.index("Your move") < text.index(second)
    assert text.index("Tavern") < text.index("You fight here, as Bryn") < text.index("Crypt")
    assert f"/{party.guild.id}/{crypt.id})" in text and f"<t:{party.now}:R>" in text
    await party.bryn("next", channel=tavern)
    text = (await party.gm("scene list")).private
    assert text.index("Tavern") < text.index("Your move") < text.index("Crypt")


async def test_a_scenes_name_stays_text(party):
    await fight_in(party, await party.thread("x](https://a.example) @everyone **b"), "Ana")
    seen = await party.ana("scene list")
    assert "](https://a." not in seen and "@everyone" not in seen.result.response.content


@pytest.fixture(params=["thread", "channel"])
async def secret(party, request):
    if request.param == "thread":
        place = await party.thread("Zzyx lair", [party.gm, party.ana])
        await party.ana("roll", channel=place, expression="d6", label="Zzyx whispers")
    else:
        sees = {who.actor: discord.PermissionOverwrite(view_channel=True) for who in (party.gm, party.ana)}
        shut = {party.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
        place = party.guild.create_text_channel("Zzyx-lair", overwrites=sees | shut)
        await party.gm("scene start", channel=place, of=party.channel)
    await fight_in(party, place, "Ana", "Zzyx")
    await party.ana("attack", channel=place, say="Zzyx, die")
    return place


async def test_a_private_scene_reaches_nobody_who_cannot_open_it(party, secret):
    async def everything(person):
        said = [await person("scene list"), await person("log", campaign=True), await person("char show", name="Ana")]
        said += [await person("attack", target="Ana"), await person("luck"), await person("fight leave", who="Ana")]
        return repr(said) + await log(person) + repr(await person.suggest("attack", "target"))

    assert "Zzyx" not in await everything(party.bryn)
    assert "Zzyx" in (await party.ana("scene list"))
    await party.gm("fight end", channel=secret)
    await party.gm("scene end", channel=secret)
    assert "Zzyx" not in await everything(party.bryn)
    assert "Zzyx" in await party.ana("log", campaign=True)


async def test_a_private_thread_that_is_no_scene_is_not_repeated_in_its_channel(party):
    ana = party.ana.at(await party.thread("Plot", [party.gm, party.ana]))
    await party.bryn("attack")
    await party.gm("attack", channel=ana.channel, as_="Zzyx", damage="d6+900", rolled="5 1 1 1")
    await ana("attack", target="Duke Zzyx", say="Zzyx must fall")
    said = [await party.bryn("luck"), await party.gm("fix", damage="d8"), await party.gm("undo")]
    assert said[1].refused("private thread") and "Undone" in said[2].private
    assert "Zzyx" not in repr(said) + await log(party.bryn) and "Zzyx must fall" in await log(ana)


async def test_one_who_has_been_taken_out_of_a_private_thread_loses_its_log(party):
    thread = await party.thread("Lair", [party.gm, party.ana])
    await fight_in(party, thread, "Ana")
    await party.gm("fight end", channel=thread)
    await party.ana("log", campaign=True)
    await party.env.bot.get_channel(thread.id).remove_user(discord.Object(party.ana.actor.id))
    assert (await party.ana.choose("Get a fight's log", "Fight 1 in Lair")).refused("no such scene")


# Ending, losing and moving


async def test_a_closed_scene_keeps_its_log_and_opens_again(party, crypt):
    gm = party.gm.at(crypt)
    await party.ana("attack", channel=crypt)
    await gm("scene end")
    await gm.press("End fight")
    await gm("foe add", name="Rat")
    assert "Rat" in await gm("scene end")
    await gm.press("Close it")
    assert "Crypt" not in (await party.dov("scene list")).private
    assert (
        b"Ana attacks Imp" in (await (await party.dov.choose("Get a closed scene's log", "Crypt")).files())["log.txt"]
    )
    assert "Fight 2 begins" in await gm("fight start") and len((await party.game()).scenes) == 1


async def test_what_is_typed_in_a_closed_scene_reaches_no_other(party, crypt):
    gm = party.gm.at(crypt)
    await gm("fight end")
    await gm("scene end")
    await party.dov("hp", change="-7")
    await party.ana("roll", channel=crypt, expression="d6", label="an afterword")
    assert (await party.game()).scenes[1].closed and "afterword" not in await log(party.gm)
    assert (await gm("undo")).acting == ["Ana"] and await party.lost("Dov") == [7]
    assert not (await party.game()).scenes[1].closed


async def test_delete_goes_stale_when_another_scene_plays_on(party, crypt):
    await party.gm("game delete")
    await party.ana("attack", channel=crypt)
    assert (await party.gm.press("Delete")).refused("That is over")


async def exported(table):
    return next(iter((await (await table.gm("game export")).files()).items()))


async def test_the_clocks_of_imported_scenes_run_again(party, crypt):
    await party.gm("game settings", name="turn_timeout", value="3h")
    file = await exported(party)
    await party.gm("game delete")
    await party.gm.press("Delete")
    await party.gm("game import", file=file)
    assert "Time is up for Ana" in await party.wait(hours=4)


async def test_an_older_export_takes_later_scenes_away_with_their_boards(party):
    file = await exported(party)
    await fight_in(party, thread := await party.thread(), "Ana")
    await party.gm("game import", file=file)
    await party.gm.press("Replace")
    assert not any(map(is_board, party.history(thread)))
    assert not (await party.ana("roll", channel=thread, expression="d6")).after.game.scenes


@pytest.mark.parametrize("into_the_scene", [False, True])
async def test_a_copy_in_another_channel_takes_no_place_and_can_carry_its_fights_on(party, into_the_scene):
    arena, other = (party.guild.create_text_channel(name) for name in ("arena", "other"))
    await party.gm("scene start", channel=arena, of=party.channel)
    await fight_in(party, arena, "Ana")
    file = await exported(party)
    if into_the_scene:
        await party.gm("game delete")
        await party.gm.press("Delete")
    await party.gm("game import", channel=(copy := arena if into_the_scene else other), file=file)
    gm = party.gm.at(await party.thread(of=copy))
    await gm("scene list")
    assert "Ana's turn" in await gm.press("Carry on here: arena")
    assert into_the_scene or (await party.ana("attack", channel=arena)).acted == ["Ana"]


async def test_a_scene_whose_thread_is_deleted_carries_on_in_another(party, crypt):
    await party.ana("attack", channel=crypt, rolled="5 1 1 1")
    await party.env.bot.get_channel(crypt.id).delete()
    await party.env.settle()
    assert "Crypt" not in await party.ana("scene list") and "new thread" in await party.gm("scene list")
    gm = party.gm.at(await party.thread("Crypt again"))
    await gm("scene list")
    assert "Imp's turn" in await gm.press("Carry on here: Crypt")
    assert (await gm("undo")).harm == {"Imp": -3} and any(map(is_board, gm.history()))


async def test_an_export_brings_every_scene_back_to_its_thread(party, crypt, tavern):
    await party.ana("attack", channel=crypt, rolled="5 1 1 1")
    whole, file = await party.game(), await exported(party)
    assert "2 other scenes" in await party.gm("game delete")
    await party.gm.press("Delete")
    assert not any(is_board(message) for place in (crypt, tavern) for message in party.history(place))
    await party.gm("game import", file=file)
    assert await party.game() == whole
    assert (await party.bryn("attack", channel=tavern, rolled="5 2 2 2")).harm == {"Thug": 6}
    assert "Ana attacks Imp" in await log(party.ana.at(crypt)) and "Imp" not in await log(party.ana)
    assert (await party.gm("game import", channel=crypt, file=file)).refused("game's own channel")


@pytest.mark.parametrize("log_was_imported", [False, True])
async def test_an_import_with_no_log_does_not_inherit_a_private_scenes(party, secret, log_was_imported):
    if log_was_imported:
        await party.gm("game import", file=await exported(party))
        await party.gm.press("Replace")
    await party.gm("game import", file=("game.json", b'{"format": 4, "export": {"game": {}}}'))
    await party.gm.press("Replace")
    await party.gm("scene start", channel=(thread := await party.thread()))
    await party.bryn("roll", channel=thread, expression="d6")
    assert "Zzyx" not in await log(party.bryn.at(thread))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda game: game["scenes"]["2"]["fight"].update(fighters=[1, 2]), "listed twice"),
        (lambda game: game["scenes"]["2"]["fight"].update(fighters=[99]), "No character has the id 99"),
        (lambda game: game["scenes"]["2"].update(foes=game["scenes"]["1"]["foes"]), "listed twice"),
        (lambda game: game["scenes"]["2"].update(channel=game["scenes"]["1"]["channel"]), "listed twice"),
        (lambda game: game["scenes"]["2"].pop("state"), "game.scenes.2.state"),
        (lambda game: game["scenes"].pop("2"), "no scene 2"),
        (lambda game: game.update(elsewhere={"scene": 3}), "elsewhere"),
    ],
)
async def test_an_export_whose_scenes_disagree_is_refused(party, crypt, tavern, edit, cause):
    ((name, data),) = (await (await party.gm("game export")).files()).items()
    edit((document := json.loads(data))["export"]["game"])
    assert (await party.gm("game import", file=(name, json.dumps(document).encode()))).refused(cause)


async def test_the_board_of_a_scene_offers_join_and_leave(party, crypt):
    (board,) = filter(is_board, party.history(crypt))
    assert {"Join the fight", "Leave the fight"} <= set(labels(board))
    assert names((await party.elvae.at(crypt).press("Join the fight")).after.here.party) == ["Ana", "Elvae"]
    assert names((await party.ana.at(crypt).press("Leave the fight")).after.here.party) == ["Elvae"]
