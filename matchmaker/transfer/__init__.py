"""How a community gets in and out. Start at `importing` or `exporting`.

`reading` turns files into tables, `columns` says what each column holds, `sheets` keeps them in memory,
`values` and `dates` read cells, `plans` compares them with the database and `loading` writes. The API joins
in at `sheets`.
"""
