import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from matchmaker.matching.tables import SPARE_ROWS, Tables


def with_lists(size):
    tables = Tables({}, {})
    tables.add_lists("lists", np.int32)
    tables.grow_lists("lists", size)
    return tables


def replace(tables, changes):
    items = np.array([item for row in changes.values() for item in row], np.int32)
    lengths = np.array([len(row) for row in changes.values()], np.int64)
    tables.replace_lists("lists", np.array(list(changes), np.int64), lengths, items)


@given(st.lists(st.dictionaries(st.integers(0, 5), st.lists(st.integers(0, 99), max_size=9))))
def test_replacing_some_lists_leaves_the_others_alone(steps):
    tables, expected = with_lists(6), {row: [] for row in range(6)}
    for changes in steps:
        replace(tables, changes)
        expected |= changes
    assert {row: tables.lists("lists").row(row).tolist() for row in range(6)} == expected


def test_a_list_that_keeps_growing_takes_room_in_proportion():
    tables = with_lists(1)
    for length in range(1, 1001):
        replace(tables, {0: range(length)})
    assert len(tables["lists.items"]) < 5000


def test_changes_to_loaded_tables_reach_neither_the_files_nor_other_readers(tmp_path):
    tables = Tables({}, {})
    tables["pairs"] = np.array([[1, 2], [3, 4]], np.float32)
    tables.save(tmp_path)
    writer, reader = Tables.load(tmp_path), Tables.load(tmp_path)
    writer["pairs"][0] = 9
    writer.grow("pairs", 3, fill=7)
    writer.grow("pairs", 3 * SPARE_ROWS)
    assert writer["pairs"][:4].tolist() == [[9, 9], [3, 4], [7, 7], [0, 0]]
    assert reader["pairs"].tolist() == Tables.load(tmp_path)["pairs"].tolist() == [[1, 2], [3, 4]]
