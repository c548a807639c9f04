"""The conditions on flows, as fields that route a request or as a decider's answers."""
