"""The turn panel does what the typed command does: twin games with the same dice, one tapped and one typed."""

from random import Random

from bot.store.engine import IN_MEMORY
from bot.terminal.inputs import chosen, inputs_of
from bot.terminal.speakers import CHANNEL, call_by
from bot.terminal.table import open_table
from rules.core.power import BASIC

POWERS = (
    "name:Jab damage:d6",
    "name:Jab Hard damage:2d6 traits:encounter",
    "name:Bow damage:d8 traits:ranged, 2 attacks",
    "name:Gust damage:d4 traits:close",
    "name:Fireball damage:2d6 fire traits:area, daily",
    "name:Trip traits:no damage effect:prone until:save",
    "name:Mend damage:d8 traits:heal, minor",
    "name:Chant damage:3 traits:heal, close",
    "name:Ward damage:4 traits:temp, personal",
    "name:Bless effect:+2 damage",
    "name:Hex effect:weakened traits:utility",
    "name:Boon effect:favoured traits:utility, area",
)
PARTY, GROUPS = ("Ana", "Bryn", "Dov"), {"Kobold": 3, "Ogre": 1}
WHOLE = {"The whole party": "all party", "All enemies": "all foes"}


class Twins:
    def __init__(self, tapped, typed, random):
        self.tapped, self.typed, self.random = tapped, typed, random
        self.opened = self.compared = 0

    async def both(self, line):
        await self.typed.say(line)
        return await self.tapped.say(line)

    async def game(self, table):
        return (await table.service.store.load(CHANNEL)).game

    async def set_up(self, system):
        await self.both(f"gm: /game start system:{system}")
        for name in PARTY:
            await self.both(f"{name}: /char set hp:30")
        for name, count in GROUPS.items():
            await self.both(f"gm: /foe add name:{name} count:{count} hp:25")
        for name in (*PARTY, *GROUPS):
            for power in self.random.sample(POWERS, self.random.randint(1, 5)):
                await self.both(f"gm: /power set as:{name} {power}")
        await self.both("gm: /fight start")

    async def pick(self, panel, label):
        """Choose at random in this menu, if the panel has it."""
        menu = next((menu for menu in panel.menus if menu.label == label), None)
        if menu is None or self.random.random() < 0.2:
            return panel
        some = self.random.sample(menu.options, self.random.randint(1, min(menu.most, len(menu.options), 3)))
        return (await self.tapped.say(f"[{label}: {', '.join(option.label for option in some)}]")).private

    async def turn(self):
        await self.both("gm: /board")
        if "aim" not in self.tapped.buttons(self.tapped.speakers.current):
            return
        panel = (await self.tapped.say("[Aim]")).private
        self.opened += 1
        if not panel.menus:
            return
        for label in ("Who", "Targets", "Power", "Targets"):
            panel = await self.pick(panel, label)
        button = self.random.choice([one for one in panel.buttons if one.label in ("Attack", "Use", "All attack")])
        command = await self.command(panel, button)
        if self.random.random() < 0.2:  # someone falls while the panel is open
            others = [
                one for one in (await self.game(self.typed)).combatants.values() if one.id != button.request.actor
            ]
            await self.both(f"/hp who:{self.random.choice(others).name} change:=0")
        tapped = await self.tapped.service.press(self.call(panel), button.id)
        self.tapped.controls.close(panel)
        self.tapped.controls.add(tapped, self.tapped.speakers.current)
        await self.answer(tapped, await self.typed.say(command), command)
        assert await self.game(self.tapped) == await self.game(self.typed), command

    def call(self, panel):
        return call_by(self.tapped.speakers.current, inputs_of(panel.menus))

    async def command(self, panel, button):
        """What a person would type for the panel as it stands."""
        shown = {menu.label: [option.label for option in chosen(menu.options)] for menu in panel.menus}
        user, together = (await self.game(self.typed)).combatants[button.request.actor], button.request.together
        power = shown["Power"][0].removesuffix(" (spent)").replace(BASIC, "basic")
        targets = [WHOLE.get(label, label.removeprefix("Every ")) for label in shown.get("Targets", ())]
        who = {None: user.name, "group": user.group, "side": "all foes"}[together]
        options = {"as": who, "power": power if together != "side" else "", "target": ", ".join(targets)}
        return "/attack " + " ".join(f"{name}:{value}" for name, value in options.items() if value)

    async def answer(self, tapped, typed, command):
        """Both are asked the same, and give the same answers."""
        while asked := [button.label for button in typed.private.buttons if button.request.tag == "choose"]:
            assert [button.label for button in tapped.private.buttons] == asked, command
            line = f"[{self.random.choice(asked)}]"
            tapped, typed = await self.tapped.say(line), await self.typed.say(line)
        self.compared += bool(typed.public)


async def test_the_panel_does_what_the_command_does(system, seed):
    async with open_table(IN_MEMORY, seed) as tapped, open_table(IN_MEMORY, seed) as typed:
        twins = Twins(tapped, typed, Random(f"{system} {seed}"))
        await twins.set_up(system)
        for turn in range(16):
            await twins.turn()
            if system == "boxes":
                await twins.both("/next")
            elif system == "skill" and turn % 4 == 3:
                for line in ("/round roll", "/round resolve", "/next"):
                    await twins.both(line)
        assert twins.compared or not twins.opened  # a system need not have the panel
