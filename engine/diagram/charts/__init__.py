"""What a diagram shows, and how it is arranged before Graphviz sees it."""
