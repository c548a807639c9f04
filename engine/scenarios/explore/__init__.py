"""Every run of a process, found by trying the engine's own step.

A node (`nodes`, `places`) is a request at one place: its state, its status and its timers (`timing`). All else in which
requests can differ is a variable (`variables`, `layout`): the class of a field's value (`classes`, `copies`), whom a
target names (`world`, `comparisons`, `remembering`), how many deadlines from a date have passed (`dates`), and what
`previous` means. The requests at a node are a set of valuations (`sets`). Fields that follow one another
are in `forms`.

Approval `lines` and `tracks` add to both.

The `search` tries a move (`moves`, `trying`) on one of them, and the step says what it read (`recording`, `answers`).
The result is an edge of the `graph`, which stands for all the requests that would have read the same. The step is
stopped before each of the clock's moves, so a row of automatic choices adds up and does not multiply. `circles` finds
the rows that are too long.

A question about runs (`paths`) is first put to only the variables that it is about, and takes in more as they turn out
to matter. `script` turns the answer into a scenario's `steps`, by playing it for real.
"""
