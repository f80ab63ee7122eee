from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Options:
    visible: bool = False  # the people agreed to be shown, so they need no invitation first
    day_first: bool | None = None  # how to read 01/02/2024; None takes it from the column's other dates
    encoding: str = ""  # of text files, such as "cp1251"; UTF-8 without one
    # By kind of table and header, a field that overrules the guess; "" leaves the column out.
    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # Another app passes on what people do as they do it, whereas a file may be out of date.
    live: bool = False
