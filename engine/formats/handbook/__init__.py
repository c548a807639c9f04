"""A process explained on paper."""
