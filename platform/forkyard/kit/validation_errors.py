"""Pydantic's validation errors, in words that a form can show."""

from pydantic_core import ErrorDetails

_MOMENT = "give a date and a time, such as 2026-03-01T08:00Z"
_WHOLE = "give a whole number"
_NUMBER = "give a number"
_RECORD = "give an object of named fields"
_WORDS = {
    "missing": "this is needed",
    "extra_forbidden": "there is no such field",
    "string_type": "give text",
    "string_too_long": "use at most {max_length:,} characters",
    "string_too_short": "use at least {min_length:,} characters",
    "string_pattern_mismatch": "this is not written in the expected form",
    "int_type": _WHOLE,
    "int_parsing": _WHOLE,
    "int_from_float": _WHOLE,
    "float_type": _NUMBER,
    "float_parsing": _NUMBER,
    "finite_number": _NUMBER,
    "bool_type": "give true or false",
    "list_type": "give a list",
    "tuple_type": "give a list",
    "dict_type": _RECORD,
    "model_type": _RECORD,
    "greater_than": "give more than {gt}",
    "greater_than_equal": "give {ge} or more",
    "less_than": "give less than {lt}",
    "less_than_equal": "give {le} or less",
    "too_long": "list at most {max_length:,}",
    "too_short": "list at least {min_length:,}",
    "literal_error": "choose {expected}",
    "enum": "choose {expected}",
    "timezone_aware": "give a date and a time with its zone, such as 2026-03-01T08:00Z",
    "datetime_type": _MOMENT,
    "datetime_parsing": _MOMENT,
    "date_type": "give a date, such as 2026-03-01",
    "date_parsing": "give a date, such as 2026-03-01",
    "value_error": "{error}",
    "assertion_error": "{error}",
}


def in_words(fault: ErrorDetails) -> str:
    context = fault.get("ctx", {})
    if fault["type"] == "string_too_short" and context["min_length"] == 1:
        return "this can't be blank"
    if words := _WORDS.get(fault["type"]):
        return words.format_map(context)
    return fault["msg"].replace("Input should", "this should")
