"""Files as a club's secretary has them."""

import pytest

from matchmaker.people.actions import delete_person
from tests.transfer.stored import friendships, people, person, places
from tests.transfer.test_reading import workbook

MEMBERS = [
    ["Member no.", "First name", "Last name", "E-mail"],
    [1, "Zoë", "Müller", "zoe@example.org"],
    [2, "Bob", "Ray", "bob@example.org"],
    [3, "Cy", "Young", ""],
]
PEOPLE = "id,name\n1,Ann Lee\n2,Bob Ray\n3,Bob Ray\n4,Cy Young\n"


@pytest.mark.parametrize(
    "rows",
    [
        [["Name", "Friend"], ["zoë müller", "Bob  Ray"]],
        [["Email", "Friend's email"], ["ZOE@example.org", "bob@example.org"]],
        [["Member", "Knows"], [1, "Bob Ray"]],
    ],
)
def test_a_second_sheet_names_friends_by_name_or_address(load, rows):
    assert load(workbook(Members=MEMBERS, Friends=rows)).problems == []
    assert friendships() == {"1-2": 1}


@pytest.mark.parametrize("row", [["Zoë Müller", "Bob Ray"], ["zoe@example.org", "bob@example.org"]])
def test_a_second_sheets_own_headers_are_no_friendship_and_can_be_mapped(load, row):
    content = workbook(Members=MEMBERS, Friends=[["Wer", "Kennt"], row])
    assert "No column gives the person and the friend" in load(content).problems[0].message
    load(content, columns={"friendships": {"Wer": "person", "Kennt": "friend"}})
    assert friendships() == {"1-2": 1}


def test_columns_for_a_table_that_is_not_there_are_refused(load):
    assert "no such table" in load(PEOPLE, columns={"blocks": {"a": "person"}}).problems[0].message


def test_a_sheet_that_a_file_replaces_is_named(load):
    report = load(workbook(Members=MEMBERS, Friends=[["From", "To"], [1, 2]]), "person,friend\n1,3\n")
    assert ("friendships were not read" in report.notes[0].message, list(friendships())) == (True, ["1-3"])


def test_a_later_file_of_names_finds_the_people_and_refuses_namesakes(load):
    load(PEOPLE)
    load(friendships="Name,Friend\nAnn Lee,Cy Young\n")
    (problem,) = load(friendships="Name,Friend\nAnn Lee,Bob Ray\n").problems
    assert problem.message == "'Bob Ray' could be several people. Give an id."
    assert (len(people()), list(friendships())) == (4, ["1-4"])


def test_the_name_of_somebody_who_left_is_skipped(load):
    load(PEOPLE)
    delete_person(person("1"), by_member=True)
    assert load(PEOPLE, "Name,Friend\nAnn Lee,Cy Young\n").counts["friendships"]["departed"] == 1


def test_a_forms_questions_are_understood(load):
    load(
        "Timestamp,Your email address,What\u2019s your name?,What are your hobbies? (tick all that apply)\n"
        '1,ann@example.org,Ann,"Go, Jazz"\n'
    )
    assert (people(), people("interests")) == (
        {"ann@example.org": "Ann"},
        {"ann@example.org": ["Go", "Jazz"]},
    )


@pytest.mark.parametrize(
    "rows", ["Name,Surname\n1,Ann,Lee", "First name,Name\n1,Ann,Lee", "Name,Surname\n1,Ann Lee,Lee"]
)
def test_a_name_is_whole_however_its_halves_are_headed(load, rows):
    load(f"id,{rows}\n")
    assert people() == {"1": "Ann Lee"}


@pytest.mark.parametrize("odd", ["Go; Jazz", "Go\nJazz"])
def test_one_odd_cell_does_not_stop_commas_from_separating(load, odd):
    load(f'id,hobbies\n0,"{odd}"\n' + "".join(f'{n},"Go, Hobby {n}"\n' for n in range(1, 5)))
    assert (person("0").interests, person("1").interests) == (["Go", "Jazz"], ["Go", "Hobby 1"])


def test_among_semicolons_a_comma_is_part_of_an_item(load):
    load('id,hobbies\n1,Go;Jazz\n2,"Earth, Wind & Fire"\n3,"Washington, DC"\n')
    assert person("2").interests == ["Earth, Wind & Fire"]


def test_somebody_from_a_form_is_not_added_again_under_a_number(load):
    load("email,name\nlee@example.org,Ann Lee\n")
    assert places(load("id,email,name\n7,LEE@example.org,Ann Lee\n")) == [("people.csv", 2, "id")]
    assert load("id,email,name\n8,lee@example.org,Her Husband\n").ok


def test_a_list_that_reuses_the_numbers_of_another_is_pointed_out(load):
    load(PEOPLE)
    (note,) = load("id,name\n1,Dee Day\n2,Bob Ray\n4,Ed Eng\n").notes
    assert (note.row, note.message.startswith("'Ann Lee' becomes 'Dee Day'. Names that change: 2.")) == (
        2,
        True,
    )
