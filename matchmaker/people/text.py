"""When two things that people typed are the same thing."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache

GENDER_SPELLINGS = {
    "woman": ("women", "female", "f", "w"),
    "man": ("men", "male", "m"),
    "non-binary": ("nonbinary", "non binary", "nb", "enby"),
}
_GENDERS = {spelling: gender for gender, spellings in GENDER_SPELLINGS.items() for spelling in spellings}
ACCENTS = "[\u0300-\u036f]"  # as characters of their own
ALPHABETS_END = 0x2000  # Latin, Greek and Cyrillic letters lie before it


def tidy(text: str) -> str:
    """One line, with single spaces."""
    return " ".join(text.split())


@lru_cache(maxsize=100_000)
def fold(text: str) -> str:
    """The form in which texts are compared: case and spacing do not count."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def fold_gender(text: str) -> str:
    """Genders are self-described; only the common spellings of the common ones are merged."""
    return fold(_GENDERS.get(tidy(text).casefold(), text))


def distinct(texts: Iterable[str]) -> list[str]:
    """The first spelling of each text, tidied, without blanks."""
    kept: dict[str, str] = {}
    for text in texts:
        kept.setdefault(fold(text), tidy(text))
    return [text for text in kept.values() if text]


def name_pattern(typed: str) -> str:
    """A regular expression that finds this in any case, with or without accents.

    It lists each letter's forms, as SQLite knows neither accents nor the case of letters outside ASCII.
    """
    forms = _forms_of_letters()
    return "".join(
        f"[{forms[_bare(one)]}]{ACCENTS}*" if _bare(one) in forms else re.escape(one)
        for one in unicodedata.normalize("NFC", typed)
    )


def _bare(letter: str) -> str:
    """By its name, since "ø" and "ł" do not decompose."""
    if letter.isalpha() and " WITH " in (name := unicodedata.name(letter, "")):
        with suppress(KeyError):
            letter = unicodedata.lookup(name.partition(" WITH ")[0])
    folded = letter.upper().casefold()
    return folded if len(folded) == 1 else letter.lower()


@cache
def _forms_of_letters() -> dict[str, str]:
    forms: dict[str, str] = defaultdict(str)
    for letter in filter(str.isalpha, map(chr, range(ALPHABETS_END))):
        forms[_bare(letter)] += letter
    return dict(forms)
