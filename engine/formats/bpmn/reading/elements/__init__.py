"""From BPMN's XML to nodes and flows."""
