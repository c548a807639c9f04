"""From a process to a BPMN model with a picture."""
