"""Whatever runs side by side in a model, as holders with tracks."""
