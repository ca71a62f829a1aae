"""Random play in four scenes of one game at once."""

from collections import Counter, defaultdict
from dataclasses import fields, replace

import pytest

from bot.cogs import commands
from bot.cogs.fight.board import live_board
from bot.commands.suggest import Typing, suggestions
from bot.files.export import read_export, write_export
from bot.service.invocation import Invocation
from bot.store.engine import IN_MEMORY
from bot.store.parts import assembled
from bot.store.records import SceneKey
from bot.store.store import Store
from rules.core.game import HOME, Combatant
from rules.core.library import Library
from rules.core.scenes import fighters, scene_at, scene_of
from rules.validation import check_game
from tests.properties import walk as walking
from tests.properties.walk import CHANNEL, GM, NAMES, PLAYERS, Walk

pytestmark = pytest.mark.slow

SERVER, CRYPT, TAVERN, SECRET = 5, 71, 72, 73
INSIDE = {GM, PLAYERS[2]}  # who can open the private thread
WHOLE_GAME = ("game import", "game delete", "game gm", "game link", "game unlink", "game start", "help", "odds", "luck")


@pytest.fixture(autouse=True)
def more_moving(monkeypatch):
    moving = {"fight join": 6, "fight leave": 5, "undo": 9, "fight start": 5, "counter": 4, "hp": 4, "scene end": 0.3}
    monkeypatch.setattr(walking, "WEIGHTS", walking.WEIGHTS | moving)
    monkeypatch.setattr(walking, "RARE", walking.RARE | {"fight end": 2})


class SceneWalk(Walk):
    """Each move is made in one of `places`, where only that place's buttons can be tapped."""

    def __init__(self, store, seed, places, without=WHOLE_GAME):
        super().__init__(store, seed, without)
        self.places, self.titles, self._buttons = places, {}, defaultdict(list)
        self.go(CHANNEL)

    def go(self, channel):
        self.channel, self.buttons = channel, self._buttons[channel]

    def call(self, member):
        async def opens(channel):
            return "seen" if channel != SECRET or member in INSIDE else "unseen"

        channel = self.channel
        call = Invocation(next(self.ids), channel, member, NAMES[member], server=SERVER, opens=opens)
        thread = {"parent": CHANNEL, "private": channel == SECRET, "title": self.titles.get(channel, f"No. {channel}")}
        return call if channel == CHANNEL else replace(call, **thread)

    async def choose(self):
        self.go(self.random.choice(self.places))
        return await super().choose()

    async def set_up(self, system):
        await super().set_up(system)
        await self.run(GM, "fight end")
        for name in ("Cato", "Fen", "Gil"):
            await self.run(GM, "char set", name=name, hp=35)
        await self.run(GM, "counter", name="gold", change="=50", who="each")
        for channel, party in ((CRYPT, "Ana, Cato"), (TAVERN, "Bryn"), (SECRET, "Dov")):
            self.go(channel)
            await self.run(GM, "scene start")
            await self.run(GM, "foe add", name="Ogre", hp=60)
            assert (await self.run(GM, "fight start", **{"with": party})).public
        self.texts["name"] = [*self.texts["name"], "gold", "gold", "gold"]
        self.texts["against"] = self.texts["who"] = self.texts["with"] = ["Ana", "Bryn", "Cato, Fen", "Gil", "each"]


def shared(game):
    """Each thing that belongs to the whole game, under a key of its own."""
    facts = {("setting", name): value for name, value in game.settings.items()}
    facts |= {("counter", one.name): one for one in game.counters}
    for one in game.party:
        facts |= {(one.id, "counter", counter.name): counter for counter in one.counters}
        own = (field.name for field in fields(Combatant) if field.name not in ("counters", "actions", "last_target"))
        facts |= {(one.id, name): getattr(one, name) for name in own}
    return facts


def differing(old, new):
    return {key for key in old.keys() | new.keys() if old.get(key) != new.get(key)}


def check_undo(step, before, after):
    """An undo puts back just what its step changed, and only if nothing has changed that since."""
    was, became, old, new = map(shared, (*step, before, after))
    assert differing(old, new) == differing(was, became)
    assert all((old.get(key), new.get(key)) == (became.get(key), was.get(key)) for key in differing(old, new))
    if step[0].order == step[1].order:
        assert after.order == before.order


async def test_nobody_is_in_two_fights_or_lost_and_an_undo_stays_at_home(store, system, seed, caplog):
    walk, steps, seen = SceneWalk(store, seed, (CHANNEL, CRYPT, TAVERN, SECRET)), defaultdict(list), Counter()
    await walk.set_up(system)
    for count in range(500):
        before = await walk.stored()
        move, reply = await walk.step()
        after, where = await walk.stored(), f"move {count} in {walk.channel}: {move}"
        old, new = before.game, after.game
        assert not caplog.records, where
        assert reply.public or reply.private, where

        fighting = [key for _, some in fighters(new) for key in some]
        assert len(fighting) == len(set(fighting)) and set(fighting) <= set(new.order), where
        assert sorted(new.order) == sorted(key for key, one in new.combatants.items() if not one.foe), where
        if count % 10 == 0:
            check_game(new)
            row, pieces = await store.rows(CHANNEL)
            assert assembled(row.document, pieces) == new, where

        played = scene_at(new, (reply.elsewhere or reply).scene_channel) or HOME
        for number in {HOME, *old.scenes} - {played} if reply.game else ():
            assert scene_of(new, number) == scene_of(old, number), where
        for number, some in fighters(old):
            for key in some if number != played else ():
                was, now = old.combatants[key], new.combatants[key]
                assert was.effects == now.effects and (was.health == now.health or was.sheet != now.sheet), where

        depth = after.at(played).steps - before.at(played).steps
        if set(old.order) - set(new.order):
            assert depth < 0 or move.command in ("char remove", "fix") or move.button, where
        if depth > 0:
            steps[played].append((old, new))
        elif depth < 0 and steps[played]:
            step = steps[played].pop()
            check_undo(step, old, new)
            assert scene_of(new, played).foes == scene_of(step[0], played).foes, where
            seen["undone after others"] += step[1] != old
        elif new.combatants != old.combatants or scene_of(new, played).foes != scene_of(old, played).foes:
            steps[played].clear()  # a fix has replaced the newest
        seen["moved"] += dict(fighters(old)) != dict(fighters(new))
    assert seen["undone after others"] >= 3 and seen["moved"] >= 10, seen
    assert read_export(write_export(new, Library())[0].decode()).game == new


def words(message):
    options = [f"{option.label} {option.about}" for menu in message.menus for option in menu.options]
    files = [file.data.decode() for file in message.files if file.name.endswith(".txt")]
    return [*(line.text for line in message.lines), *(button.label for button in message.buttons), *options, *files]


async def in_private(walk, word, turn):
    """What differs between the twins: the scene's name, its foes, its words, and how much is played there."""
    walk.go(SECRET)
    walk.titles[SECRET] = f"Zz{word} lair"
    for _ in range(len(word) - 2):
        await walk.run(GM, "foe add", name=f"Zz{word}", hp=900 + turn)
        await walk.run(GM, "hp", who=f"Zz{word}", change="-1")
        await walk.run(PLAYERS[2], "roll", expression="d20", label=f"Zz{word} says {turn}")
        await walk.run(GM, "use", say=f"Zz{word}!", power="basic", target="Ogre", **{"as": f"Zz{word}"})
        await walk.run(GM, "foe remove", name=f"all Zz{word}")


async def from_outside(walk):
    found, outsider = [], PLAYERS[0]
    for channel in (CHANNEL, CRYPT):
        walk.go(channel)
        found += words((await live_board(walk.store, SceneKey(CHANNEL, channel)))[0])
        for command, options in (("scene list", {}), ("log", {}), ("log", {"campaign": True}), ("luck", {})):
            reply = await walk.run(outsider, command, **options)
            found += words(reply.public) + words(reply.private)
        found += words((await walk.run(outsider, "char show", name="Dov")).private)
        context = await walk.service.look(walk.call(outsider))
        for option in (option for command in commands().values() for option in command.options.values()):
            found += await suggestions(option.suggest, Typing(context, "", {})) if option.suggest else []
    return found


async def test_twins_that_differ_only_in_a_private_scene_look_the_same_from_outside(store, system, seed, caplog):
    other = Store(IN_MEMORY)
    await other.open()
    without = (*WHOLE_GAME, "game export", "foe show")
    twins = [SceneWalk(one, seed, (CHANNEL, CRYPT, TAVERN), without) for one in (store, other)]
    compared = 0
    for walk in twins:
        walk.service.clock = lambda: 1_800_000_000
        await walk.set_up(system)
    for count in range(200):
        if count % 25 == 0:
            for walk, word in zip(twins, ("yga", "quorth"), strict=True):
                await in_private(walk, word, count)
            first, second = [await from_outside(walk) for walk in twins]
            assert first == second and "Zz" not in str(first), count
        move = await twins[0].choose()
        if "zz" in str(move).lower():  # the library, which suggests names to the GM, is the whole game's
            continue
        twins[1].go(twins[0].channel)
        moves = [move, move]
        if move.button:
            place = [button for _, button in twins[0].buttons].index(move.button)
            moves[1] = move._replace(button=twins[1].buttons[place][1])
        heard = []
        for walk, one in zip(twins, moves, strict=True):
            walk.dice.seed(count)
            reply = await walk.send(one, walk.call(one.member))
            if one.member in INSIDE and one.command in ("scene list", "log"):
                reply = replace(reply, private=type(reply.private)())
            walk.note(one.member, reply)
            heard.append(words(reply.public) + (words(reply.private) if one.member not in INSIDE else []))
        assert heard[0] == heard[1], f"move {count}: {move}"
        compared += bool(heard[0])
    await other.close()
    assert compared > 60 and not caplog.records
