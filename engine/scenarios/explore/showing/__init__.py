"""From a finding in the graph to a scenario that shows it."""
