"""Twin games in which a foe has another bonus and other dice, but the same totals, must look the same to a player."""

import pytest

from tests.table import open_table, text_of, without_times


class Twin:
    """A game whose Ogre adds `edge` more to every d20, and rolls that much less."""

    def __init__(self, table, edge, by_hand):
        self.table, self.edge, self.by_hand, self.options = table, edge, by_hand, []
        self.faces = []
        table.random.randrange = lambda *_: (self.faces.pop(0) if self.faces else 3) - 1

    async def gm(self, command, faces=(), **options):
        """`faces` are the dice in order. A foe's is given as a string."""
        faces = [int(face) - self.edge if isinstance(face, str) else face for face in faces]
        if self.by_hand and faces:
            options["rolled"] = " ".join(map(str, faces))
        else:
            self.faces = faces
        seen = await self.table.gm(command, **options)
        assert not self.faces, seen
        if not seen.result.ephemeral:  # anyone can read the options behind a public response
            self.options.append(f"{command} {options}")
        return seen

    async def set_up(self, system):
        edge = self.edge
        await self.gm("game start", system=system)
        await self.table.ana("char set", hp=30, level=9)
        await self.table.bryn("char set", hp=30, level=9)
        bonuses = f"attack +{14 + edge}, initiative +{edge}, stealth +{edge}, perception +{edge}"
        bonuses += f", saves +{edge}, will {12 + edge}"
        await self.gm("foe add", name="Ogre", count=2, stats=bonuses)

    async def seen(self):
        ana = self.table.ana
        await ana("luck")
        (log,) = (await (await ana("log")).files()).values()
        entries = [line for line in log.decode().splitlines() if " UTC, " not in line]
        return [*(without_times(text_of(message)) for message in ana.history()), *entries, *self.options]


async def encounter(twin):
    await twin.set_up("strikes")
    await twin.gm("surprise", ["12", "14"], ambush="foes", aid="Ogre 2")
    await twin.table.gm.press("Reveal")
    await twin.gm("surprise", [9, "14"], ambush="party", lookout="foes", public=True)
    await twin.gm("morale", ["12"], public=True)
    await twin.gm("check", ["12"], skill="stealth", as_="Ogre 1")
    await twin.gm("effect add", who="Ogre 1", name="dazed", until="save")
    await twin.gm("effect save", ["12"], who="Ogre 1")
    await twin.gm("undo")


async def boxes(twin):
    await twin.set_up("boxes")
    await twin.gm("fight start", [2, 3, "15", "12"])
    await twin.gm("position", change="enter", who="Ana, Ogre 1")
    await twin.gm("attack", ["10"], target="Ana")
    await twin.gm("fix", target="Bryn")
    await twin.gm("undo")
    await twin.gm("attack", ["10", "16"], as_="Ogre", target="Ana, Bryn")


async def skill(twin):
    await twin.set_up("skill")
    await twin.gm("fight start")
    await twin.gm("declare", text="sweeps", kind="attack", target="Ana, Bryn", trigger="stamps", as_="Ogre 1")
    await twin.gm("attack", target="Ana", as_="Ogre 2")
    await twin.gm("round roll", ["10", "10", "12", "8"])
    await twin.gm("fix", who="Ogre 2", bonus=1)
    await twin.gm("round resolve", ["16"])
    await twin.gm("round trigger", ["13"], target="Bryn")
    await twin.gm("undo")


@pytest.mark.parametrize("by_hand", [False, True], ids=["rolled", "entered"])
@pytest.mark.parametrize("story", [encounter, boxes, skill])
async def test_another_die_and_bonus_with_the_same_total_look_the_same(tmp_path, story, by_hand):
    seen, logs = [], []
    for edge in (0, 5):
        async with open_table(f"sqlite:///{tmp_path}/{edge}.db") as table:
            twin = Twin(table, edge, by_hand)
            await story(twin)
            seen.append(await twin.seen())
            logs += (await (await table.gm("log")).files()).values()
    assert seen[0] == seen[1]
    face = 12 if story is encounter else 10
    assert f"d20: {face}".encode() in logs[0]
    assert f"d20: {face - 5} + ".encode() in logs[1]


@pytest.mark.parametrize("system", ["boxes", "skill"])
@pytest.mark.parametrize(("face", "natural"), [(1, True), (10, False), (20, True)])
async def test_players_see_a_foes_total_or_a_natural_1_or_20_and_never_both(table, system, face, natural):
    await table.gm("game start", system=system)
    await table.ana("char set")
    await table.gm("foe add", name="Ogre", stats="attack +14")
    await table.gm("fight start")
    if system == "boxes":
        seen = await table.gm("attack", as_="Ogre", traits="ranged", rolled=str(face))
    else:
        await table.gm("attack", as_="Ogre")
        await table.gm("round roll", rolled=str(face))
        seen = await table.gm.press("Resolve")
    assert (f"Total {face + 14}" in seen.public) == (system == "skill" or not natural)
    assert "d20" not in seen.public.partition("Ogre attacks")[2]
    assert (f"natural {face}" in seen.public) == (system == "boxes" and natural)


@pytest.mark.parametrize("face", [1, 20])
@pytest.mark.parametrize(
    ("options", "rolled"),
    [
        ({"ambush": "foes"}, "{}"),
        ({"ambush": "foes", "aid": "Imp"}, "{0} {0}"),
        ({"lookout": "Ogre"}, "{}"),
        ({"ambush": "party", "lookout": "Ogre"}, "9 {}"),
    ],
)
async def test_a_revealed_surprise_has_a_foes_natural_in_place_of_its_total(table, options, rolled, face):
    await table.gm("game start", system="boxes")
    await table.ana("char set")
    await table.gm("foe add", name="Ogre", stats="stealth +40, perception +40")
    await table.gm("foe add", name="Imp", stats="stealth +40")
    await table.gm("surprise", rolled=rolled.format(face), **options)
    shown = (await table.gm.press("Reveal")).public
    assert f"a natural {face}" in shown
    assert "total" not in shown
    assert str(face + 40) not in shown
    assert str(face + 42) not in shown
