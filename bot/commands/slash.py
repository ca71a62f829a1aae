"""How a command and its options are declared."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, get_args, get_type_hints

from bot.commands.suggest import Suggest
from rules.core.action import Request

F = TypeVar("F", bound=Callable[..., Request])


@dataclass(frozen=True, eq=False)
class Option:
    """An option, declared in an `Annotated` parameter. `slash` fills in `parameter`, `kind` and `required`."""

    about: str
    suggest: Suggest | None = None
    choices: Sequence[str] = ()
    leads: bool = False  # in the terminal, a value with no option's name is for this one
    parameter: str = ""
    kind: type = str  # str, int, bool, Member, Gm, Channel or Upload
    required: bool = False

    @property
    def name(self) -> str:
        return self.parameter.removesuffix("_")  # `as_` is `as`


@dataclass(frozen=True)
class Command:
    """A slash command. `cog` is the function that turns its options into a request."""

    name: str
    about: str
    options: Mapping[str, Option]
    cog: Callable[..., Request]
    in_dms: bool = False

    def request(self, values: Mapping[str, Any]) -> Request:
        """The request for these options, given by name. One left blank counts as left out."""
        given = {
            option.parameter: values[name]
            for name, option in self.options.items()
            if values.get(name) is not None and (option.required or str(values[name]).strip())
        }
        return self.cog(**given)


COMMANDS: dict[str, Command] = {}


def slash(name: str, in_dms: bool = False) -> Callable[[F], F]:
    """Declare a command. The function's docstring is its description."""

    def declare(cog: F) -> F:
        hints, options = get_type_hints(cog, include_extras=True), []
        for parameter in inspect.signature(cog).parameters.values():
            annotation, option = get_args(hints[parameter.name])
            kind = (get_args(annotation) or [annotation])[0]
            required = parameter.default is parameter.empty
            options.append(replace(option, parameter=parameter.name, kind=kind, required=required))
        COMMANDS[name] = Command(name, inspect.getdoc(cog) or "", {o.name: o for o in options}, cog, in_dms)
        return cog

    return declare
