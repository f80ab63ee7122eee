"""Text that breaks careless programs."""

from hypothesis import strategies as st

PIECES = [
    *(
        "\0",
        "\u202e",
        "مرحبا",
        "😀",
        "é",
        "e\u0301",
        "\ufeff",
        "\x1b[31m",
        "<script>",
        "&amp;",
        "]]>",
        "{{ 1 }}",
    ),
    *("=1+1", "+", "-", "@", "'", '"', ",", ";", "|", "\\", "\t", "\r", "\n", " ", "#", "%s", "17.0", "007"),
    *("n/a", "any", "Total", "id", "x" * 3000),
]
ODD_TEXT = st.lists(st.sampled_from(PIECES), max_size=4).map("".join) | st.text(max_size=8)
