"""Turning views into HTML, with the same templates at build time and in the browser."""

import os
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, ClassVar

import jinja2
from markupsafe import Markup

from counterpool.validation.errors import series
from counterpool.words import cells, numbers

_ROOT = os.path.abspath(os.path.join(os.path.dirname(__file__), "../../.."))


@dataclass(frozen=True)
class View:
    """All that one template draws. Its fields are the template's variables."""

    template: ClassVar[str]

    def html(self, **extras: object) -> str:
        return render(self.template, **vars(self), **extras)


def render(template: str, **variables: Any) -> str:
    return environment().get_template(template).render(variables)


@cache
def environment() -> jinja2.Environment:
    """In the browser the templates are precompiled, in the same zip as this code; in a checkout they are sources."""
    loader: jinja2.BaseLoader
    if _ROOT.endswith(".zip"):
        loader = jinja2.ModuleLoader(f"{_ROOT}/templates")
    else:
        loader = jinja2.FileSystemLoader(os.path.join(os.path.dirname(_ROOT), "templates"))
    made = jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters |= {
        "percent": numbers.percent,
        "roughly": numbers.roughly,
        "signed": numbers.signed,
        "plain": numbers.plain_number,
        "counted": numbers.count,
        "series": series,
        "fraction": _fraction,
        "exact": cells.exact,
    }
    made.policies["json.dumps_kwargs"] = {}  # Keep the order of keys.
    return made


def _fraction(value: Fraction | str) -> Markup:
    """A fraction as HTML, marked so that a long one breaks at its slash before anywhere else."""
    return Markup("/<wbr>").join((cells.exact(value) or str(value)).split("/"))
