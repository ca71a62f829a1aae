import pytest


@pytest.mark.parametrize(
    ("expression", "rolled", "headline"),
    [
        ("D20+5+D6", "17 5", "Ana rolls 27"),
        ("1d20 -5", "11", "Ana rolls 6"),
        ("1d20−2", "10", "Ana rolls 8"),
        ("1d20 – 2", "10", "Ana rolls 8"),
        ("1d6 + -1", "4", "Ana rolls 3"),
        ("1d10x10", "7", "Ana rolls 70"),
        ("d%", "100", "Ana rolls 100"),
        ("2d6+3 fire", "1 2", "Ana rolls 6 (fire)"),
    ],
)
async def test_rolls_as_people_type_them(table, expression, rolled, headline):
    assert (await table.ana("roll", expression=expression, rolled=rolled)).public.splitlines()[0] == headline


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("1d20 + str", "no character here to read STR"),
        ("1d20 adv", "2d20kh1"),
        ("1 0", "▶0"),
        ("9999999d999999999", "1,000"),
        ("1/0", "zero"),
    ],
)
async def test_refusals_name_the_cause(table, expression, cause):
    assert cause in (await table.ana("roll", expression=expression)).private


async def test_hard_rolls_get_an_answer(table):
    assert (await table.ana("roll", expression="1d1!")).private
    assert (await table.ana("roll", expression="(" * 90 + "1" + ")" * 90)).messages


async def test_a_secret_roll_is_its_rollers_until_revealed(table):
    await table.gm("game start")
    secret = await table.ana("roll", expression="d1000", secret=True, rolled="731")
    assert not secret.public
    assert b"731" not in (await (await table.gm("log")).files())["log.txt"]
    assert b"731" in (await (await table.ana("log")).files())["log.txt"]
    assert "Ana rolls 731" in (await table.ana.press("Reveal")).public
    assert "already revealed" in (await table.ana.press("Reveal")).private
    assert b"731" in (await (await table.bryn("log")).files())["log.txt"]
