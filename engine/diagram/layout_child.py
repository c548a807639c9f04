"""The program that runs Graphviz for `layout.py`. It imports nothing of ours, to start fast and stay small.

A job is a line `FORMAT SECONDS LENGTH` and that many bytes of DOT. Its answer is a line `LENGTH` and the output.
"""

import faulthandler
import os
import sys

import pygraphviz


def serve() -> None:
    jobs = sys.stdin.buffer
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a C library prints must not get among the answers.
    while header := jobs.readline():  # The pipe closes when the parent ends, however it does.
        output_format, seconds, length = header.decode().split()
        # Graphviz holds the GIL, which this watchdog does not need. It also ends a job whose parent has died.
        faulthandler.dump_traceback_later(float(seconds), exit=True)
        graph = pygraphviz.AGraph().from_string(jobs.read(int(length)))
        output = graph.draw(format=output_format, prog="dot")
        graph.close()
        faulthandler.cancel_dump_traceback_later()
        answers.write(b"%d\n%b" % (len(output), output))
        answers.flush()


if __name__ == "__main__":
    serve()
