"""Long work with progress and a stop, and the files that it waits on. Any web process can take the next call."""
