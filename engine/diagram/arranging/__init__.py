"""Where the figures stand. Graphviz orders and spaces each row, and arrows turn between the rows."""
