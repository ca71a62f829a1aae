"""Help by topic. Each topic is a text file in `bot/help`, where `# ` marks a heading."""

import re
from dataclasses import dataclass
from importlib.resources import files

from bot.render.reply import Button, Line, Reply, private
from bot.service.context import RequestContext, ServiceRequest
from rules.core.names import MAX_NAME, choose, fold
from rules.errors import RuleError
from rules.systems import SYSTEMS

_FOLDER = files("bot") / "help"
TOPICS = sorted(file.name.removesuffix(".txt") for file in _FOLDER.iterdir() if file.name.endswith(".txt"))
FIRST = "start"


def _text(topic: str) -> str:
    return (_FOLDER / f"{topic}.txt").read_text(encoding="utf-8")


def _topic(typed: str, system: str) -> str:
    """The topic of that name, or else the one that mentions the word most. Other systems' topics come last."""
    try:
        return choose(typed, TOPICS, "a help topic")
    except RuleError:
        word = re.escape(fold(typed)[:MAX_NAME].lstrip("/").removesuffix("s"))
        for pattern in (rf"/{word}\b", rf"\b{word}s?\b") if word else ():  # as a command first
            mentions = {topic: len(re.findall(pattern, fold(_text(topic)))) for topic in TOPICS if topic != FIRST}
            if found := [topic for topic, count in mentions.items() if count]:
                return max(found, key=lambda topic: (topic == system, topic not in SYSTEMS, mentions[topic]))
        raise


@dataclass(frozen=True, kw_only=True)
class Help(ServiceRequest):
    """Show a help topic, or the first page with a button for each topic."""

    tag = "help"
    needs_game = False
    command = "/help"
    never_stale = True

    topic: str | None = None

    async def serve(self, context: RequestContext) -> Reply:
        topic = _topic(self.topic or FIRST, context.game.system)
        text = _text(topic).splitlines()
        lines = [Line(line[2:], "headline") if line.startswith("# ") else Line(line) for line in text]
        others = [Button(other, Help(topic=other)) for other in TOPICS if other != FIRST] if topic == FIRST else []
        return private(*lines, *others)
