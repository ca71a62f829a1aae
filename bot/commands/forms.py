"""What every form shares: opening it, telling what was edited, and bringing it back after a refusal.

A form that edits something changes only what its sender changed, whatever has happened since it opened. So what it
showed is kept, as a question whose one answer is the form's own request. Its id says where.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from bot.replies.reply import (
    MOST_IN_FIELD,
    MOST_OPTIONS,
    Button,
    Field,
    File,
    Form,
    Line,
    MenuOption,
    Message,
    Reply,
    private,
)
from bot.service.button_ids import Stale, button_id, read_button
from bot.service.context import RequestContext, ServiceRequest, Submit
from bot.service.questions import PAGE, Answer, ask
from bot.store.records import Asked
from rules.core.action import Action, Choice, Question
from rules.core.names import fold, quoted, tidy
from rules.core.play import Play
from rules.errors import RuleError
from rules.systems import system_of

_STALE = "The table has moved on since this form opened, so nothing was saved. Check it, and send it again."


Values = tuple[tuple[str, tuple[str, ...]], ...]  # a form's, by field: its text, or the options chosen


@dataclass(frozen=True, kw_only=True)
class OpenForm(ServiceRequest):
    """Opens a form. To bring back one that was refused, it waits in a question, with more than a button's id holds."""

    writes = True  # it may keep what it shows

    draft: Values = ()  # as the refused form was filled in
    kept: int = 0  # as in `SaveForm`, if the draft is an edit of what that form showed
    page: int | None = None  # of the buttons of `offer_forms`


@dataclass(frozen=True, kw_only=True)
class FormAbout(OpenForm):
    """Opens a form about something that may be removed meanwhile. What was typed is then handed back as text."""

    async def show(self, context: RequestContext) -> Reply:
        """The reply with the form. Raises RuleError if what it is about is gone."""
        raise NotImplementedError

    async def serve(self, context: RequestContext) -> Reply:
        try:
            return await self.show(context)
        except RuleError as refusal:
            if not self.draft:
                raise
            return private(
                Line(f"{refusal} You had typed:"), *(Line(text) for _, texts in self.draft for text in texts)
            )


_NUMBER = re.compile(r"(?:hp|level|lvl?|x)? ?[:=]? ?([-+]?[0-9]{1,9}) ?(?:/ ?\1)? ?(?:hp|hit points|x)? ?(?:each)?\.?")
_THOUSANDS = re.compile(r"(?<=[0-9])[, ](?=[0-9]{3}\b)")


@dataclass(frozen=True)
class Edits:
    """What a form showed and what came back, by field. A form that makes something new counts as shown empty."""

    shown: Mapping[str, tuple[str, ...]]
    sent: Mapping[str, tuple[str, ...]]

    def __contains__(self, key: str) -> bool:
        return bool(self.added(key) or self.removed(key))

    def __bool__(self) -> bool:
        return any(key in self for key in self.shown or self.sent)

    def added(self, key: str) -> list[str]:
        """The options that were chosen, or the text that was typed, in this field."""
        return _without(self.sent.get(key, ()), self.shown.get(key, ()))

    def removed(self, key: str) -> list[str]:
        """The options that were cleared, or the text that was replaced, in this field."""
        return _without(self.shown.get(key, ()), self.sent[key]) if key in self.sent else []

    def before(self, key: str) -> str:
        """The text that a field showed."""
        return "".join(self.shown.get(key, ()))


def _without(values: Sequence[str], others: Sequence[str]) -> list[str]:
    known = {"", *map(tidy, others)}
    return [value for value in values if tidy(value) not in known]


@dataclass(frozen=True, kw_only=True)
class SaveForm(Submit):
    """A submitted form. Every refusal comes with a button that brings it back as it was filled in."""

    command = "that form"

    kept: int = 0  # the revision that saved what it showed
    shown: Values = ()  # never in the form's id; `restored` fills it in

    @property
    def is_edit(self) -> bool:
        """Whether the form showed something that exists, and does not make something new."""
        return bool(self.kept)

    def opener(self) -> OpenForm:
        """The request that opens this form."""
        raise NotImplementedError

    def edits(self, context: RequestContext) -> Edits:
        return Edits(dict(self.shown), context.invocation.inputs)

    async def restored(self, context: RequestContext) -> Self:
        if not self.is_edit:
            return self
        if shown := await _shown(context, self):
            return replace(self, shown=shown)
        raise RuleError(_STALE)

    def refused(self, context: RequestContext, error: RuleError) -> RuleError:
        draft = tuple(context.invocation.inputs.items())
        again = replace(self.opener(), draft=draft, kept=self.kept if self.shown else 0)
        if not isinstance(error, Question):
            error = Question(_STALE if isinstance(error, Stale) else str(error), [])
        error.choices.append(Choice("Back to the form", again))
        return error


async def refuse_text(context: RequestContext, error: RuleError, again: OpenForm) -> Reply:
    """Refuse a long text that was typed into an option, and hand it back: as the draft of `again`, or as a file."""
    longest = max((text for _, texts in again.draft for text in texts), key=len)
    if len(longest) > MOST_IN_FIELD:
        return private(Line(str(error)), File("typed.txt", longest.encode(errors="replace"), "What you typed"))
    return await ask(context, Question(str(error), [Choice("Mend it in a form", again)]))


async def _shown(context: RequestContext, submit: SaveForm) -> Values:
    """What this form showed; nothing if that has lapsed, or went with an import."""
    asked = await context.store.question(context.stored.id, submit.kept) if submit.kept else None
    if asked is None or asked.member != context.invocation.member:
        return ()
    kept, _ = read_button(asked.choices[0][1])
    return kept.shown if isinstance(kept, SaveForm) and replace(kept, shown=()) == submit else ()


@dataclass(frozen=True, kw_only=True)
class Unchanged(ServiceRequest):
    """What a form comes to when it is saved as it opened."""

    command = "that form"

    async def serve(self, context: RequestContext) -> Reply:
        return private(Line("Nothing was changed."))


def dry_play(context: RequestContext) -> Play:
    """A workspace for finding whom the caller means, by the rules of the commands. Nothing in it is saved."""
    return Play(context.game, system_of(context.game), Action(), context.caller, None)


async def show_form(form: Form, request: OpenForm, context: RequestContext, edits: bool = False) -> Reply:
    """The reply that shows a form, with the request's draft filled in. If it `edits`, what it shows is kept."""
    reply, draft = Reply(), dict(request.draft)
    if context.answering is not None:  # the draft stays as its question's last choice, since no button could hold it
        reply.private.add([Line(form.title), Button("Open the form", Answer(question=context.answering, choice=-1))])
        context.answering = None
    submit = form.request
    assert isinstance(submit, SaveForm)
    if request.kept:  # a draft is still compared with what its first opening showed
        submit = replace(submit, kept=request.kept)
    elif edits:
        submit = await _keep(context, submit, form)
    reply.form = Form(form.title, tuple(_filled(field, draft) for field in form.fields), submit)
    return reply


async def _keep(context: RequestContext, submit: SaveForm, form: Form) -> SaveForm:
    stored = context.next_revision()
    submit = replace(submit, kept=stored.revision)
    answer = button_id(replace(submit, shown=tuple((field.key, _values(field)) for field in form.fields)), stored)
    await context.commit(None, asked=Asked(context.invocation.member, form.title, ((form.title, answer),)))
    return submit


def _values(field: Field) -> tuple[str, ...]:
    return tuple(one.value for one in field.options[:MOST_OPTIONS] if one.chosen) if field.options else (field.value,)


def _filled(field: Field, draft: Mapping[str, tuple[str, ...]]) -> Field:
    if (values := draft.get(field.key)) is None:
        return field
    if field.options:
        return field._replace(options=tuple(one._replace(chosen=one.value in values) for one in field.options))
    return field._replace(value="".join(values))


def options(values: Iterable[str], chosen: Iterable[str | None], label: Callable[[str], str]) -> tuple[MenuOption, ...]:
    on = set(chosen)
    return tuple(MenuOption(label(value), value, chosen=value in on) for value in values)


def whole_number(text: str | None, label: str) -> int | None:
    """A field's number, as people write it: `30`, `30 HP`, `level 3`, `1,000`."""
    if text is None:
        return None
    if found := _NUMBER.fullmatch(_THOUSANDS.sub("", fold(text))):
        return int(found[1])
    raise RuleError(f"{label} takes a whole number, and {quoted(text)} is not one.")


def offer_forms(question: str, choices: Sequence[Choice], request: OpenForm) -> Reply:
    """A button to open the form for each of several. A menu would not do: it cannot send the same choice twice."""
    page = request.page or 0
    start = page % -(-len(choices) // PAGE) * PAGE
    panel = Message.of([Line(question, "headline"), *(Button(*one, "main") for one in choices[start : start + PAGE])])
    if choices[PAGE:]:
        panel.add([Button("More", replace(request, page=page + 1))])
    return Reply(private=panel, panel="" if request.page is None else "redrawn")
