from matchmaker.people.text import distinct, fold_gender


def test_case_and_spacing_do_not_make_a_new_interest():
    assert distinct([" Hip  Hop", "hip hop", "HIPHOP", "", "Straße", "STRASSE"]) == ["Hip Hop", "Straße"]


def test_common_spellings_of_a_gender_are_one_and_others_are_kept():
    assert fold_gender("F") == fold_gender("Women") == fold_gender("woman")
    assert len({fold_gender(gender) for gender in ("woman", "man", "Non binary", "agender")}) == 4
