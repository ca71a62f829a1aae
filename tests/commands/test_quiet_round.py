"""What a round of five characters against eight goblins costs in taps, messages, lines and buttons."""

from tests.table import is_board, labels, text_of


async def five_against_eight(table, system):
    players = [table.ana, table.bryn, table.elvae, table.dov, table.person("Fen")]
    await table.gm("game start", system=system)
    for place, player in enumerate(players):
        await player("char set", hp=400, **({"stats": f"initiative {200 - 20 * place}"} if system == "boxes" else {}))
    await table.gm("foe add", name="Goblin", count=8, hp=400, level=9)
    if system == "boxes":
        await table.gm("game settings", name="initiative", value="group")
    await table.gm("fight start", **({"rolled": "20 1"} if system == "strikes" else {}))
    return players


async def test_a_round_is_six_messages_and_one_set_of_buttons(table):
    players = await five_against_eight(table, "strikes")
    earlier = {message.id for message in table.channel.history()}
    for number, player in enumerate(players, 1):
        await player.press("Aim")
        await player.press("Attack", on=await player.choose("Targets", f"Goblin {number}"))
    await table.gm.press("All attack")
    await table.env.settle()

    assert (await table.game()).round == 2
    public = [message for message in table.channel.history() if not message.flags.ephemeral and text_of(message)]
    replies = [message for message in public if message.id not in earlier and not is_board(message)]
    assert len(replies) == 6
    assert sum(len(list(filter(None, text_of(message).splitlines()))) for message in replies) <= 55
    assert [message.id for message in replies if labels(message)] == [replies[-1].id]
    assert sum(map(is_board, public)) == 1


async def test_the_gm_chooses_the_foes_targets_in_three_taps(table):
    for player in await five_against_eight(table, "strikes"):
        await player.press("End turn")
    await table.gm.press("Aim")
    await table.gm.press("All attack", on=await table.gm.choose("Targets", "Ana", "Dov"))

    game = await table.game()
    assert game.round == 2
    assert {game.combatants[one.last_target].name for one in game.foes} == {"Ana", "Dov"}


async def test_in_boxes_a_group_takes_at_most_two_taps(table):
    for player in await five_against_eight(table, "boxes"):
        await player.press("End turn")
    await table.gm.press("All attack")
    await table.gm.press("End turn")

    game = await table.game()
    assert game.round == 2
    assert [one.actions for one in game.foes] == [1] * 8
