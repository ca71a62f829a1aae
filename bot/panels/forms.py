"""What every form shares: opening it, reading it, and bringing it back after a refusal."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from bot.panels.menus import page_of
from bot.render.panels import DeclareForm, OpenForm, PowerForm
from bot.render.reply import MOST_OPTIONS, Button, Field, Form, Line, Menu, MenuOption, Message, Reply, private
from bot.service.context import RequestContext, ServiceRequest, Submit
from bot.service.questions import Answer
from rules.core.action import Action, Choice, Question
from rules.core.names import fold, quoted, tidy
from rules.core.play import Play
from rules.errors import RuleError
from rules.systems import system_of

WHOSE = "whose"
_NUMBER = re.compile(r"(?:hp|level|lvl?|x)? ?[:=]? ?([-+]?[0-9]{1,9}) ?(?:/ ?\1)? ?(?:hp|hit points|x)? ?(?:each)?\.?")
_THOUSANDS = re.compile(r"(?<=[0-9])[, ](?=[0-9]{3}\b)")


@dataclass(frozen=True, kw_only=True)
class SaveForm(Submit):
    """A submitted form. A refusal comes with a button that brings it back as it was filled in."""

    command = "that form"

    def opener(self) -> OpenForm:
        """The request that opens this form."""
        raise NotImplementedError

    def refused(self, context: RequestContext, error: RuleError) -> RuleError:
        again = replace(self.opener(), draft=tuple(context.invocation.inputs.items()))
        return Question(str(error), [Choice("Back to the form", again)])


@dataclass(frozen=True, kw_only=True)
class Unchanged(ServiceRequest):
    """What a form comes to when it is saved as it opened."""

    command = "that form"

    async def serve(self, context: RequestContext) -> Reply:
        return private(Line("Nothing was changed."))


def looking(context: RequestContext) -> Play:
    """A workspace for finding whom the caller means, by the rules of the commands. Nothing in it is saved."""
    return Play(context.game, system_of(context.game), Action(), context.caller, None)


def opened(form: Form, request: OpenForm, context: RequestContext) -> Reply:
    """The reply that shows a form, with the request's draft filled in."""
    draft = dict(request.draft)
    reply = Reply(form=form._replace(fields=tuple(_filled(field, draft) for field in form.fields)))
    if context.answering is not None:  # the draft stays in the question, since no button could hold it
        reply.private.add([Line(form.title), Button("Open the form", Answer(question=context.answering, choice=0))])
    return reply


def _filled(field: Field, draft: Mapping[str, tuple[str, ...]]) -> Field:
    if not draft:
        return field
    values = draft.get(field.key, ())
    if field.options:
        return field._replace(options=tuple(one._replace(chosen=one.value in values) for one in field.options))
    return field._replace(value="".join(values))


def changed(context: RequestContext, form: Form) -> set[str]:
    """The keys of the fields that differ from how the form opens."""

    def differs(field: Field) -> bool:
        if field.options:
            return set(context.invocation.inputs.get(field.key, ())) != {o.value for o in field.options if o.chosen}
        return tidy(context.invocation.typed(field.key) or "") != tidy(field.value)

    return {field.key for field in form.fields if differs(field)}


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


def ask_whose(label: str, some: Sequence[MenuOption], request: PowerForm | DeclareForm) -> Reply:
    """A menu that opens the form for whoever is chosen, for a caller who plays several."""
    page = request.page or 0
    menu = Menu(WHOSE, label, page_of(some, (), page), replace(request, page=None))
    panel = Message.of([Line(label, "headline"), menu])
    if len(some) > MOST_OPTIONS:
        panel.add([Button("More", replace(request, page=page + 1))])
    return Reply(private=panel, panel="" if request.page is None else "redrawn")
