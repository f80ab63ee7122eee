"""How a community gets in and out.

Importing, from `matchmaker.transfer.importing`:

    source = Source(path, name="Sign-ups.xlsx")      # a local file; `name` is what reports call it
    inspect(source, "people")                        # JSON-able; raises UnreadableError with a plain message
        {"kind": "people", "headers": ["E-mail", "Tea?"], "mapping": {"E-mail": "email", "Tea?": ""},
         "samples": {"E-mail": ["ann@example.org"], "Tea?": ["Yes"]}, "choices": [["", "Leave out"], ...]}
    sources = {"people": Source(path, mapping={"Tea?": "question"}), "friendships": Source(other_path)}
    preview(sources, Options(visible=False))         # a Report; writes nothing
    apply(sources, Options(), progress=job.report)   # the same Report; writes everything, or nothing

The kinds are `fields.KINDS`: people, friendships, reactions and blocks. A graph file, a workbook, or an
export's zip or folder may bring several under "people"; a mapping is for the table that `inspect` showed.
A mapping overrides the guess for the headers that it names: each goes to one of the `choices`, where ""
leaves the column out and "question" makes it one of the community's questions. `Options` is in `options`.

A fault in a file is never raised, but listed in the report. `report.ok` says that there is none,
`report.lines()` is the report in words, and `report.as_json()` gives:

    {"ok": true, "applied": false,
     "counts": {"people": {"added": 2, "changed": 0, "unchanged": 1, "repeated": 0, "self_links": 0,
                           "kept": 0, "departed": 0}},                    # report.COUNTS has their labels
     "problem_count": 0, "problems": [{"file": "a.csv", "row": 3, "column": "Age", "message": "..."}],
     "notes": [...],                                                      # like problems, but no obstacle
     "mapped": {"a.csv": {"E-mail": "email"}}, "unmapped": {"a.csv": ["Timestamp"]}}

Exporting, from `matchmaker.transfer.exporting`: `export_folder(path)`, `export_zip(binary_stream)` and
`export_graphml(binary_stream)`. What they write imports again as it is.

Inside, `reading` turns files into tables, `sheets` holds their columns, `values` and `dates` read cells,
`plans` compares them with the database and `loading` writes. The API joins in at `sheets`.
"""
