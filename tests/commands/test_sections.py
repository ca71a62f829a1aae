from bot.terminal.table import open_table


async def test_a_reply_keeps_its_parts_apart_for_a_front_end_to_lay_out():
    async with open_table("sqlite://", seed=1) as table:
        for line in ("gm: /foe add Imp hp:9", "ana: /char set", "bryn: /char set", "gm: /fight start rolled:20 1"):
            await table.say(line)
        message = (await table.say("ana: /attack rolled:2 5")).public
    assert [(section.kind, section.lines[0].text) for section in message.sections] == [
        ("result", "ana attacks Imp: 5 damage"),
        ("working", "d10: 2, one strike (d6): 5"),
        ("consequences", "Imp is bloodied."),
        ("turn", "bryn is next."),
        ("working", "Entered by hand: 2 5"),
    ]
    assert "Imp is bloodied. bryn is next." in [line.text for line in message.lines]
