import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forkyard.errors import BadInput
from forkyard.graph.statement import Statement

ECHO = Statement("test.echo", "RETURN $value AS value")

text = st.text(st.characters(codec="utf-8", exclude_characters="\x00"))
plain_json = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | text,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(text.filter(lambda key: key and "`" not in key), inner, max_size=4)
    ),
    max_leaves=8,
)


@given(plain_json)
def test_plain_json_comes_back_as_it_was_sent(local, value):
    assert local.store.registry.read(ECHO, value=value).rows == [{"value": value}]


@pytest.mark.parametrize("value", [[3, -1, 2**63 - 1], [1, True], [1, 1.5, None, "1", [False]]])
def test_each_item_of_a_list_keeps_its_type(local, value):
    assert repr(local.store.registry.read(ECHO, value=value).rows[0]["value"]) == repr(value)


def test_a_parameters_name_cannot_end_its_quoting(local):
    with pytest.raises(BadInput, match="backtick"):
        local.store.registry.read(ECHO, **{"value`=1 RETURN 2 //": 1})


@pytest.mark.parametrize("value", ['" RETURN 1 //', "\\", '\\"', "' OR 1=1", "$other", "a\nb"])
def test_cypher_in_text_stays_text(local, value):
    assert local.store.registry.read(ECHO, value=value).rows == [{"value": value}]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("a\x00b", "NUL"),
        ("\ud800", "broken Unicode"),
        (float("nan"), "NaN"),
        ([1, float("inf")], "infinity"),
        (2**63, "64 bits"),
        ([0, 2**63, 1], "64 bits"),
        ([0, -(2**63) - 1, 1], "64 bits"),
        ({"a`b": 1}, "backtick"),
        ({"": 1}, "empty"),
    ],
)
def test_a_value_that_would_change_on_the_way_is_refused(local, value, cause):
    with pytest.raises(BadInput, match=cause):
        local.store.registry.read(ECHO, value=value)


@pytest.mark.parametrize("value", [b"bytes", {1}, datetime.date(2026, 1, 1)])
def test_a_type_that_the_client_would_paste_unquoted_is_a_programming_error(local, value):
    with pytest.raises(TypeError, match="plain JSON"):
        local.store.registry.read(ECHO, value=value)
