"""Where requests spend their time: figures from counted facts, and those figures on a diagram."""
