"""Questions: a request waits in the store until a tap completes it."""

from dataclasses import dataclass
from typing import Literal

from bot.replies.reply import Button, Line, Reply, private
from bot.service import button_ids
from bot.service.context import RequestContext, ServiceRequest, Submit
from bot.store.records import Asked
from rules.core.action import Question, Request
from rules.errors import RuleError

PAGE = 20
_MOST_MAIN = 3  # among more choices than this, none stands out


async def _open_question(context: RequestContext, revision: int) -> Asked:
    asked = await context.store.question(context.stored.id, revision)
    if asked is None:
        raise RuleError("That is over: the question was already answered, or has lapsed. Use the command again.")
    if asked.member != context.invocation.member:
        raise RuleError("That button is someone else's.")
    return asked


async def kept_request(context: RequestContext, question: int) -> Request:
    """The first choice of one of the caller's questions, which stays open."""
    return button_ids.read_button((await _open_question(context, question)).choices[0][1])[0]


@dataclass(frozen=True, kw_only=True)
class Answer(Request):
    """A tap on one of a question's choices. `question` is the revision that saved it."""

    tag = "answer"
    needs_game = False
    command = "that button"

    question: int
    choice: int

    async def chosen(self, context: RequestContext) -> tuple[Request, str]:
        """The chosen request and its stamp. The context's commit will close the question."""
        asked = await _open_question(context, self.question)
        context.answering = self.question
        return button_ids.read_button(asked.choices[self.choice][1])


@dataclass(frozen=True, kw_only=True)
class Choose(Answer, Submit):
    """An answer on a message that holds only its question, and so gives way to whatever follows."""

    tag = "choose"

    def request(self, context: RequestContext) -> Request:
        return Answer(question=self.question, choice=self.choice)

    async def finish(self, context: RequestContext, reply: Reply) -> None:
        if not reply.form:  # which may be closed unsent
            reply.panel = "closed"

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        if any(isinstance(button.request, Choose) for button in reply.private.buttons):
            reply.panel = "redrawn"


@dataclass(frozen=True, kw_only=True)
class MoreChoices(ServiceRequest):
    """Show the next page of a question's choices."""

    tag = "more"
    command = "that button"

    question: int
    start: int

    async def serve(self, context: RequestContext) -> Reply:
        return _page(await _open_question(context, self.question), self.question, self.start)


def _page(asked: Asked, revision: int, start: int) -> Reply:
    choices = list(enumerate(asked.choices))[start : start + PAGE]
    tone: Literal["main", "plain"] = "plain" if asked.choices[_MOST_MAIN:] else "main"
    buttons = [Button(label, Choose(question=revision, choice=place), tone) for place, (label, _) in choices]
    if start + PAGE < len(asked.choices):
        buttons.append(Button("More", MoreChoices(question=revision, start=start + PAGE)))
    return private(Line(asked.text), *buttons)


async def ask(context: RequestContext, question: Question) -> Reply:
    """Save a question, and reply with a button for each choice."""
    # A game's first save gives it the epoch that its buttons are stamped with.
    stamped = context.next_revision()
    choices = tuple((label, button_ids.button_id(request, stamped)) for label, request in question.choices)
    asked = Asked(context.invocation.member, str(question), choices)
    context.gms = context.stored.gms  # asking makes nobody the GM
    await context.commit(None, asked=asked)
    return _page(asked, context.stored.revision, 0)
