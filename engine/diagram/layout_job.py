"""What a child process does for `layout.py`. It imports nothing of ours, to start fast and stay small."""


def run_graphviz(dot: str, output_format: str) -> bytes:
    import pygraphviz  # The parent never needs it.

    graph = pygraphviz.AGraph().from_string(dot.encode())
    output: bytes = graph.draw(format=output_format, prog="dot")
    graph.close()
    return output


def positions_across(dots: list[str]) -> list[list[float]]:
    """For each graph, how far right the middle of each of its nodes is. They are named by number, in order."""
    rows = (map(bytes.split, run_graphviz(dot, "plain").splitlines()) for dot in dots)
    return [[round(float(words[2]) * 72) for words in lines if words[0] == b"node"] for lines in rows]
