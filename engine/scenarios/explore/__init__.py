"""Every run of a process, found by trying the engine's own step.

A node is a request at rest, less its data. The data that can be there is a set (`sets`) over the classes of values
that conditions tell apart (`variables`). The step is tried on one member (`moves`), its events say which conditions
it read (`reading`), and the result stands for all the data that gives them the same answers. That makes a `graph`,
in which `paths` finds shortest runs, and `script` turns one into a scenario by playing it for real.
"""
