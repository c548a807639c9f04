"""Writing a chart in Graphviz's language."""
