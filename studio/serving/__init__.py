"""The processes and threads of `waypost serve`."""
