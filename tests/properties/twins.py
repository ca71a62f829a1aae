"""A walk whose moves can be tried before they are kept, and a comparison of what players see in two such walks."""

from dataclasses import replace
from difflib import ndiff
from random import Random

import pytest

from bot.cogs import commands
from bot.cogs.fight.board import live_board
from bot.commands.suggest import Typing, suggestions
from bot.store import codec
from bot.store.records import SceneKey
from bot.store.store import Store
from rules.core.view import View
from rules.systems import SYSTEMS
from tests.properties.walk import CHANNEL, GM, NAMES, PLAYERS, Move, Walk


class TrialStore(Store):
    """Holds a change back until `keep`, so that a move can be tried. It can also show each game in a disguise."""

    held = None
    disguise = None

    async def commit(self, change):
        self.held = change

    async def keep(self):
        if self.held:
            await super().commit(self.held)
        self.held = None

    def cached(self, game):
        return None

    async def load(self, game):
        stored = await super().load(game)
        return holding(stored, self.disguise(stored.game)) if self.disguise else stored

    async def snapshot(self, game, revision):
        snapshot = await super().snapshot(game, revision)
        if not (snapshot and self.disguise):
            return snapshot
        return replace(snapshot, document=codec.encode_game(self.disguise(codec.decode_game(snapshot.document))))


def holding(stored, game):
    return replace(stored, game=game, document=codec.encode_game(game))


class Twin(Walk):
    async def run(self, member, command, /, **options):
        reply = await super().run(member, command, **options)
        await self.store.keep()
        return reply

    async def trial(self, move, call):
        """The reply to a move, and the change that it would save. The dice depend on the call alone."""
        self.store.held = None
        self.dice.seed(f"{self.seed} {call.interaction}")
        return await self.send(move, call), self.store.held

    async def set_up(self, system):
        await super().set_up(system)
        await self.run(GM, "power set", name="Bite", damage="d6+1", **{"as": "Imp"})
        # Every house rule is changed in every other walk.
        for setting in SYSTEMS[system].settings:
            if others := [value for value in setting.values if value != setting.default]:
                random = Random(f"{setting.name} {self.seed // 2}")
                if random.randrange(2) == self.seed % 2:
                    await self.run(GM, "game settings", name=setting.name, value=random.choice(others))

    async def choose(self):
        """Half of the moves are well formed and close to a secret, which few wholly random ones are."""
        random, game = self.random, (await self.stored()).game
        if random.random() < 0.5:
            return await super().choose()
        arrival = Move(GM, "foe add", {"name": random.choice(["Imp", "Ogre", "Shade"]), "hp": 20})
        player, foes = random.choice(PLAYERS), [foe.name for foe in View(game, gm=False).foes if foe.standing]
        if not foes:
            return arrival
        foe = random.choice([*foes * 6, "Imp", "Shade"])
        faces = [random.randint(8, 20), *random.choices([1, 2, 3, 4], k=random.choice([0, 1, 2, 4]))]
        rolled = (
            {"rolled": " ".join(map(str, faces[1:] if faces[1:] and random.random() < 0.3 else faces))}
            if random.random() < 0.7
            else {}
        )
        if not game.fight and random.random() < 0.5:
            return Move(GM, "fight start", rolled)
        return random.choice(
            [
                *[Move(player, "attack", {"target": foe, "traits": "ranged", **rolled})] * 4,
                *[Move(player, "attack", {"target": foe, **rolled})] * 2,
                Move(player, "attack", {"traits": random.choice(self.texts["traits"]), **rolled}),
                Move(player, "odds", {"target": foe}),
                Move(player, "effect add", {"who": foe, "name": "dazed", "until": "save"}),
                Move(GM, "attack", {"as": foe, "target": NAMES[player], **rolled}),
                arrival,
                Move(GM, random.choice(["morale", "reaction"]), {"public": True}),
                Move(GM, "surprise", {"ambush": random.choice(["party", "foes"]), "public": True}),
                Move(GM, "challenge end" if game.challenge else "challenge start", {}),
                Move(player, "challenge check" if game.challenge else "next", {}),
                random.choice([Move(GM, "undo", {}), Move(GM, "fix", {"target": foe})]),
                Move(GM, "hp", {"who": foe, "change": random.choice(["-7", "=0"])}),
                *[Move(GM, "next", {})] * 2,
                Move(GM, "fight end" if random.random() < 0.5 else "next", {}),
            ]
        )

    async def looks(self, step):
        """What a player finds by looking. The board is read at every step, and the slower things in turn."""
        player = PLAYERS[step % len(PLAYERS)]
        found = {"board": shown((await live_board(self.store, SceneKey(CHANNEL, CHANNEL)))[0])}
        if step % 5 == 0:
            context = await self.service.look(self.call(player))
            for option in SUGGESTING:
                for filled in ({}, {"as": "Imp", "who": "Imp"}, {"as": "Shade", "who": "Shade"}):
                    typing = Typing(context, "", filled)
                    found[f"{option.name} {option.about} {filled}"] = await suggestions(option.suggest, typing)
        if step % 20 == 19:
            for command in ("log", "luck", "odds"):
                move = Move(player, command, {})
                found[command] = seen_by_players(move, await self.send(move, self.call(player)))
        return [f"{place}: {text}" for place, texts in found.items() for text in texts]


SUGGESTING = {o.suggest: o for c in commands().values() for o in c.options.values() if o.suggest}.values()


def shown(message):
    files = [file.alt if file.name.endswith(".png") else file.data.decode() for file in message.files]
    return [
        *(f"{line.text} @{line.ping}" if line.ping else line.text for line in message.lines),
        *(f"drawn: {line.bar} {line.symbol} {line.short} {line.small}" for line in message.written),
        *([message.accent.name] if message else []),
        *(f"[{button.label}]" for button in message.buttons),
        *(line for text in files for line in text.splitlines()),
    ]


def seen_by_players(move, reply):
    seen = [text for message in (reply.public, *reply.cards) for text in shown(message)]
    if move.member != GM:
        seen += [f"privately: {text}" for text in shown(reply.private)]
    if move.options and reply.public and not reply.hide_options:
        seen.append(f"typed: {move}")  # anyone can read the options behind a public response
    return seen


def took_effect(change):
    """False for a refusal, a read and a question."""
    return bool(change and change.row)


def assert_same(one, other, story):
    if one != other:
        differences = [line for line in ndiff(one, other) if line[0] in "+-"]
        pytest.fail("\n".join(["A player can tell the games apart:", *differences, "after:", *map(str, story[-8:])]))


def partner_buttons(reply, twin_reply):
    """The twin's button for each of the reply's, by its place and label. Their ids may differ."""
    partners = {}
    messages = [[one.public, one.private, *one.cards] for one in (reply, twin_reply)]
    for mine, theirs in zip(*messages, strict=True):
        unused = list(theirs.buttons)
        for button in mine.buttons:
            if partner := next((other for other in unused if other.label == button.label), None):
                partners[button.id] = partner
                unused.remove(partner)
    return partners
