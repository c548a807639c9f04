"""Nobody gains a seat, or a view of a request, by their own act without the history saying so."""
