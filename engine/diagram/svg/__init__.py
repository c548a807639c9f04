"""Making Graphviz's SVG our own."""
