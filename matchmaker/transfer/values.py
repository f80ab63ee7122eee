"""Reading one cell. A parser raises ValueError with what follows the cell's text in a sentence.

Some parsers are made from a whole column, whose other cells settle what one alone leaves open.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar
from unicodedata import normalize

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from matchmaker.people.text import distinct, fold, tidy
from matchmaker.transfer.limits import MAX_ID_LENGTH

T = TypeVar("T")
Parser = Callable[[str], T]

# How spreadsheets, databases and people write "no value" where a number, date or address belongs.
NOTHING = frozenset({"", "-", "\u2013", "\u2014", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "\\n"})
ANY = "any"
YES = ("yes", "y", "true", "t", "1", "1.0", "x", "on")
NO = ("no", "n", "false", "f", "0", "0.0", "off")

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_CONTROL = re.compile("[\0-\x1f\x7f\ud800-\udfff]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([., '\u2019\xa0\u202f])\d{3}(\1\d{3})*(?=$|(?!\1)[.,])")
_ONE_MARK_THREE_DIGITS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_SEPARATORS = (";", "\n", "|", ",")
COMMAS_OUTNUMBER = 2  # times, before they count as the habit: one item may be "Earth, Wind & Fire"


def is_nothing(text: str) -> bool:
    return text.lower() in NOTHING


def paragraphs(longest: int) -> Parser[str]:
    def parse(text: str) -> str:
        if _UNSTORABLE.search(text):
            raise ValueError("holds a NUL or a broken character.")
        text = normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
        if len(text) > longest:
            raise ValueError(f"is longer than {longest:,} characters.")
        return text

    return parse


def line(longest: int) -> Parser[str]:
    check = paragraphs(longest)
    return lambda text: check(tidy(text))


def identifier(text: str) -> str:
    if _CONTROL.search(text):
        raise ValueError("holds a line break or a control character, which an id cannot.")
    text = normalize("NFC", text)
    if len(text) > MAX_ID_LENGTH:
        raise ValueError(f"is longer than {MAX_ID_LENGTH} characters.")
    return text


def email(text: str) -> str:
    if is_nothing(text):
        return ""
    text = identifier(text.removeprefix("mailto:"))
    try:
        validate_email(text)
    except ValidationError:
        raise ValueError("is not an email address.") from None
    return text


def choice(spellings: Mapping[T, Sequence[str]], blank: T | None = None) -> Parser[T | None]:
    meanings = {fold(spelling): value for value, some in spellings.items() for spelling in some}

    def parse(text: str) -> T | None:
        if not text:
            return blank
        if (word := fold(text).rstrip(".!")) not in meanings:
            raise ValueError(f"is not one of: {', '.join(some[0] for some in spellings.values())}.")
        return meanings[word]

    return parse


yes_or_no = choice({True: YES, False: NO})


def numbers(column: Iterable[str], lowest: float, highest: float, unit: str = "") -> Parser[float | None]:
    """A decimal comma is understood. 1,234 is read as the column's other cells show, or else refused."""
    decimal_marks = {_decimal_mark(text.removesuffix(unit).strip()) for text in column} - {""}

    def parse(text: str) -> float | None:
        if is_nothing(text):
            return None
        text = normalize("NFKC", text).lower().removesuffix(unit).strip().replace("\u2212", "-")
        mark = _decimal_mark(text)
        if _ONE_MARK_THREE_DIGITS.fullmatch(text):
            if len(decimal_marks) != 1 and ("," in text or decimal_marks):
                raise ValueError("may be a fraction or thousands. Write it as 1.234 or 1234.")
            mark = next(iter(decimal_marks), ".")
        if (grouped := _GROUPED.match(text)) and grouped[1] != mark:
            text = text.replace(grouped[1], "")
        if not _NUMBER.fullmatch(text := text.replace(",", ".")):
            raise ValueError("is not a number.")
        if not lowest <= float(text) <= highest:
            raise ValueError(f"is not between {lowest:,.0f} and {highest:,.0f}.")
        return float(text)

    return parse


def _decimal_mark(text: str) -> str:
    """The mark that this number shows to be the decimal one, if it shows any."""
    if _ONE_MARK_THREE_DIGITS.fullmatch(text):
        return ""
    if grouped := _GROUPED.match(text):
        return text[grouped.end() : grouped.end() + 1] or {",": ".", ".": ","}.get(grouped[1], "")
    return "," if "," in text else "." if "." in text else ""


def whole_numbers(lowest: int, highest: int) -> Parser[int | None]:
    number = numbers(["0.0"], lowest, highest)

    def parse(text: str) -> int | None:
        value = number(text)
        if value is not None and not value.is_integer():
            raise ValueError("is not a whole number.")
        return None if value is None else int(value)

    return parse


def lists(column: Sequence[str], most: int, longest: int) -> Parser[list[str]]:
    """Semicolons separate items. So do line breaks, bars or commas, where that is the column's habit."""
    firsts = Counter(next((mark for mark in _SEPARATORS if mark in text), "") for text in column)
    firsts[","] //= COMMAS_OUTNUMBER if firsts.keys() - {",", ""} else 1
    habit = max(_SEPARATORS, key=firsts.__getitem__)
    marks = "".join(_SEPARATORS[: _SEPARATORS.index(habit) + 1])
    split, check = re.compile(rf"(?<!\\)[{marks}]").split, paragraphs(most * (longest + 3))

    def parse(text: str) -> list[str]:
        items = [] if is_nothing(text) else distinct(item.replace("\\;", ";") for item in split(check(text)))
        if len(items) > most:
            raise ValueError(f"lists more than {most} items.")
        if any(len(item) > longest for item in items):
            raise ValueError(f"lists an item of more than {longest} characters.")
        return items

    return parse


def join_list(items: Iterable[str]) -> str:
    """What `lists` reads back as the same items. A last semicolon shows a lone item to be one."""
    escaped = [tidy(item).replace(";", "\\;") for item in items]
    text = ";".join(f"{item} " if item.endswith("\\") else item for item in escaped)
    could_be_misread = "," in text or "|" in text or is_nothing(text) or means_any(text)
    return f"{text};" if len(escaped) == 1 and could_be_misread else text


def means_any(text: str) -> bool:
    return text.lower() in (ANY, "all", "anyone", "anybody", "everyone", "everybody", "no preference")
