"""From a BPMN model to processes. `reader.py` calls the stages in order."""
