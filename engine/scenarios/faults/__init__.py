"""Would the tests notice? Faults are planted one at a time (`planting`), and the tests are played on each (`judging`).

The tests are one tree of their moves (`suite`), so only the steps that pass a fault's place are played again. The
search tells which of the rest are `harmless`, and gives runs that may show the others.
"""
