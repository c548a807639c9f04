"""What a child process does for `layout.py`. It imports nothing of ours, to start fast and stay small."""


def run_graphviz(dot: str, output_format: str) -> bytes:
    import pygraphviz  # The parent never needs it.

    graph = pygraphviz.AGraph().from_string(dot.encode())
    output: bytes = graph.draw(format=output_format, prog="dot")
    graph.close()
    return output
