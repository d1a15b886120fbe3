"""Refusing a design: a key is unknown, a value is wrong, or the set cannot exist."""

from collections.abc import Callable
from functools import cached_property
from itertools import chain
from typing import Any

from pydantic import ValidationError

from sogo_cad.parts.sections import PARAMETERS, SECTIONS, SHAPE_PARAMETERS, Sections
from sogo_cad.problems import InputError, Problem
from sogo_cad.spelling import suggestion


class Refusal(InputError):
    """The search for fixes waits until the error is read, as many callers only catch it.

    `measure` makes a design's tokens, for a problem that was found in making them.
    """

    def __init__(
        self, problem: Problem, design: Sections, measure: Callable[[Any], Any] | None = None
    ) -> None:
        super().__init__(problem)
        self._design, self._measure = design, measure

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        from sogo_cad.tolerance.search import ways_out  # it loads the simulator

        problem, fixes = self.args[0], ways_out(self._design, self._measure)
        keys = dict.fromkeys(chain(problem.keys, *fixes))
        return (problem.replaced(keys=keys, fixes=fixes),)

    def __reduce__(self) -> tuple[Any, ...]:
        return InputError, self.problems


def unknown_key(key: str) -> str:
    if key.startswith("tokens.shapes."):
        return f"{key} is not a known key. {suggestion(key, SHAPE_PARAMETERS)}"
    # A key in the wrong section, or a flag's name used as a key, is the usual slip.
    name = key.rpartition(".")[2].lower().replace("-", "_")
    meant = [
        known.key
        for known in PARAMETERS.values()
        if known.key.endswith(f".{name}") or f"--{name.replace('_', '-')}" in known.flags
    ]
    if meant:
        return f"{key} is not a known key. Did you mean {' or '.join(meant)}?"
    return f"{key} is not a known key. {suggestion(key, [*PARAMETERS, *SECTIONS])}"


def explain(error: ValidationError, *section: str) -> list[str]:
    """A problem for each wrong value: the key, the cause and a value that works."""
    lines = []
    for problem in error.errors():
        key = ".".join(part for part in (*section, *problem["loc"]) if isinstance(part, str))
        parameter = PARAMETERS.get(key) or SHAPE_PARAMETERS.get(key)
        if problem["type"] == "extra_forbidden":
            lines.append(unknown_key(key))
        elif parameter is None:
            lines.append(f"{key} is a section. Write [{key}] on a line, and its keys below.")
        else:
            cause = str(problem.get("ctx", {}).get("error", "is not allowed"))
            line = f"<{key}> = {repr(problem['input'])[:80]} {cause}"
            if parameter.limits:
                example = "" if parameter.default is None else f", such as {parameter.default:g}"
                line += f". Use {parameter.range}{example}"
            lines.append(Problem(line if line[-1] in ".?" else line + ".", [key]))
    return list(dict.fromkeys(lines))
