import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterpool.formats.json_stream import CutShortError, JsonError, JsonMember, ObjectReader

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


def read(text, size):
    reader = ObjectReader(["list"])
    pieces = [text[start : start + size] for start in range(0, len(text), size)]
    members = [member for piece in pieces for member in reader.feed(piece, is_last=False)]
    return members + list(reader.feed("", is_last=True))


@given(VALUES, st.lists(VALUES, max_size=4), st.integers(1, 40), st.sampled_from([None, 2]))
def test_it_reads_what_json_does_wherever_the_text_is_cut(value, items, size, indent):
    text = json.dumps({"list": items, "other": value}, indent=indent)
    assert read(text, size) == [*(JsonMember("list", item, is_item=True) for item in items), JsonMember("other", value)]


def test_every_beginning_of_an_object_is_cut_short():
    text = '{"list": [{"a": "\\u00e9"}, 1.5, true], "b": null}'
    for end in range(len(text)):
        with pytest.raises(CutShortError):
            read(text[:end], 3)


@pytest.mark.parametrize("damage", ['"list": [1,]}', '"list": [1 2]}', "7: 1}", '"a" 1}', '"a": 1}}', "}"])
def test_damage_is_reported_at_its_line(damage):
    with pytest.raises(JsonError, match="line 3") as caught:
        read('{\n"first": 1,\n' + damage, 2)
    assert not isinstance(caught.value, CutShortError)
