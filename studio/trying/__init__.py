"""Try it: the dry run."""
