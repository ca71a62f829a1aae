"""Help by topic. Each topic is a text file beside this one.

- `# ` starts a heading.
- `[boxes skill] ` marks a line for those systems alone, and `[initiative=side group] ` for those values of a setting.
  `[surges=on] ` is for a table that has healing surges. A line may have several marks.
- `{turn_timeout}` stands for that setting's value, or for what the presenter has `taught` under that name.
  `{words}` stands for the table's own words.
- In the topics stats and traits, `- ` starts a list of words, which loses those that do nothing in this game.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import Annotated

from bot.cogs.characters.form import JOIN
from bot.cogs.fight.replies import START_FIGHT
from bot.cogs.foes.form import ADD_FOES
from bot.cogs.powers.form import ADD_POWER
from bot.commands import suggest
from bot.commands.slash import Option, slash
from bot.replies.board import HUBS
from bot.replies.presenter import presenter
from bot.replies.reply import Button, Line, Menu, MenuOption, Reply, private
from bot.service.context import RequestContext, ServiceRequest
from rules.actions.game import StartGame
from rules.core.game import Game
from rules.core.names import MAX_NAME, choose, fold, spaced
from rules.core.view import View
from rules.core.vocabulary import Vocabulary
from rules.errors import RuleError
from rules.powers.effects import in_words
from rules.systems import SYSTEMS

FIRST = "start"
_MENU = "topic"


_FOLDER = files("bot.cogs.help")
TOPICS = sorted(file.name.removesuffix(".txt") for file in _FOLDER.iterdir() if file.name.endswith(".txt"))
_MARK = re.compile(r"\[(?:(\w+)=)?([a-z0-9 ]+)\] (.*)")


def _text(topic: str) -> str:
    return (_FOLDER / f"{topic}.txt").read_text(encoding="utf-8")


def topics_for(system: str) -> list[str]:
    """Every topic but the other systems' own."""
    return [topic for topic in TOPICS if topic == system or topic not in SYSTEMS]


def _for_game(topic: str, game: Game) -> Iterator[str]:
    """The lines that are true of this game, with its own numbers."""
    facts = {name: setting.text(game) for name, setting in SYSTEMS[game.system].glossary.settings.items()}
    facts |= presenter(View(game, gm=False)).taught(game)
    facts["surges"] = "on" if SYSTEMS[game.system].has_surges(game) else "off"
    own = [f"{word}: {in_words(game, meaning)}" for word, meaning in sorted(game.words.items())]
    facts["words"] = f"In this game, {'; '.join(own)}" if own else ""
    for line in _text(topic).splitlines():
        while (marked := _MARK.fullmatch(line)) and (facts[marked[1]] if marked[1] else game.system) in marked[
            2
        ].split():
            line = marked[3]
        if not marked:
            yield from line.format_map(facts).splitlines()


def _is_offered(game: Game, vocabulary: Vocabulary, text: str) -> bool:
    """A listed word may lack its number, or be no word but a remark."""
    meant = [vocabulary.stored_name(fold(text))]
    with suppress(RuleError):
        meant = [entry.word.name for entry in vocabulary.read(text)]
    return any(SYSTEMS[game.system].offers(game, vocabulary, name) for name in meant)


def _lines(topic: str, game: Game) -> Iterator[Line]:
    system = topic if topic in SYSTEMS else game.system
    for line in _for_game(topic, game if system == game.system else Game(system)):  # another system's is as published
        if line.startswith("# "):
            yield Line(line[2:], "headline")
        elif line.startswith("- "):
            glossary, (label, _, words) = SYSTEMS[system].glossary, line[2:].partition(": ")
            vocabulary = {"stats": glossary.stats, "traits": glossary.traits}[topic]
            if used := [word for word in words.split(", ") if _is_offered(game, vocabulary, word)]:
                yield Line(f"{label}: {', '.join(used)}")
        else:
            yield Line(line)


def _next_steps(context: RequestContext) -> list[Button]:
    """What this member might do next to get a fight going."""
    if context.invocation.direct or context.stored.damaged:
        return []
    if context.caller.gm:
        return [ADD_FOES, ADD_POWER, *([] if context.game.fight else [START_FIGHT]), HUBS["gm"]]
    be_the_gm = [Button("Be the GM", StartGame(), "main")] if context.caller.no_gm else []
    return [JOIN, ADD_POWER, HUBS["character"], *be_the_gm]


def _topic(typed: str, game: Game) -> str:
    """The topic of that name, or else the one that mentions the word most. Other systems' topics come last."""
    try:
        return choose(typed, TOPICS, "a help topic", topics_for(game.system))
    except RuleError:
        word = re.escape(spaced(fold(typed))[:MAX_NAME].lstrip("/").removesuffix("s"))
        pages = {topic: spaced(fold(" ".join(line.text for line in _lines(topic, game)))) for topic in TOPICS}
        for pattern in (rf"/{word}\b", rf"\b{word}s?\b") if word else ():  # as a command first
            mentions = {topic: len(re.findall(pattern, pages[topic])) for topic in TOPICS if topic != FIRST}
            if found := [topic for topic, count in mentions.items() if count]:
                return max(found, key=lambda topic: (topic == game.system, topic not in SYSTEMS, mentions[topic]))
        raise


@dataclass(frozen=True, kw_only=True)
class Help(ServiceRequest):
    """Show a help topic, with a menu of the others. The first page has buttons for the next steps."""

    tag = "help"
    needs_game = False
    command = "/help"
    never_stale = True

    topic: str | None = None

    async def serve(self, context: RequestContext) -> Reply:
        system = context.game.system
        topic = _topic(self.topic or context.invocation.typed(_MENU) or FIRST, context.game)
        reply = private(*_lines(topic, context.game))
        if topic == FIRST:
            reply.private.add(_next_steps(context))
        others = tuple(MenuOption(other, other) for other in topics_for(system) if other != topic)
        reply.private.add([Menu(_MENU, "Topics", others, Help())])
        return reply


def _topics(typing: suggest.Typing) -> list[str]:
    return topics_for(typing.context.game.system)


@slash("help", in_dms=True)
def help_(topic: Annotated[str | None, Option("What about", suggest.one(_topics))] = None) -> Help:
    """How to play, by topic"""
    return Help(topic=topic)
