"""The controls on a tab's page, found and used as the bridge would."""

from dataclasses import dataclass, field
from functools import lru_cache
from html.parser import HTMLParser

FIELDS = ("input", "select", "textarea")
TYPED = ["", "0", "1", "3", "-2", "101", "1.5", "Ann", "<b>&", "6 3 1", "3 hits; Stat 6-3-1", "Guard, 4"]


@dataclass
class Control:
    """`values` are those that a field offers. A form has its `fields`, and the buttons that submit it."""

    tag: str
    attributes: dict
    values: list = field(default_factory=list)
    fields: list = field(default_factory=list)

    @property
    def action(self):
        return self.attributes.get("data-do")

    @property
    def kind(self):
        return self.attributes.get("type", self.tag)

    @property
    def data(self):
        attributes = self.attributes.items()
        return {name.removeprefix("data-"): value or "" for name, value in attributes if name.startswith("data-")}


class _Finder(HTMLParser):
    def __init__(self):
        super().__init__()
        self.controls = []
        self._form = None
        self._select = None

    def handle_starttag(self, tag, attrs):
        control = Control(tag, dict(attrs))
        if "disabled" in control.attributes:
            return
        if control.kind in ("checkbox", "radio") or tag == "button":
            control.values = [control.attributes.get("value", "on")]
        if tag == "option" and self._select:
            self._select.values.append(control.attributes["value"])
        if tag == "select":
            self._select = control
        if tag == "form":
            self._form = control
        elif self._form and "name" in control.attributes and tag in (*FIELDS, "button"):
            self._form.fields.append(control)
        if control.action:
            self.controls.append(control)

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None


def controls(tab):
    """Those that can be reached: an open dialog covers the rest."""
    regions = [dialog] if (dialog := tab.regions.get("dialog")) else tab.regions.values()
    return [control for markup in regions for control in _controls_in(markup)]


@lru_cache
def _controls_in(markup):
    finder = _Finder()
    finder.feed(markup)
    return finder.controls


def buttons(tab, action):
    return [control for control in controls(tab) if control.action == action]


def press(tab, action, nth=0):
    return tab.do(action, **buttons(tab, action)[nth].data)


def filled_in(field, rng):
    if field.kind == "hidden":
        return field.attributes["value"]
    if field.kind == "checkbox":
        return rng.choice(["", *field.values])
    return rng.choice(field.values or TYPED)


def filled_arguments(control, rng):
    """What a control would send, with its fields filled in at random."""
    if control.tag == "form":
        fields = rng.sample(control.fields, len(control.fields))
        return control.data | {field.attributes["name"]: filled_in(field, rng) for field in fields}
    if control.kind == "file":
        return control.data | {"file": {"size": 0, "base64": ""}}
    if control.tag in ("a", "button"):
        return control.data
    return control.data | {"value": filled_in(control, rng)}
