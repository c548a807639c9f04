"""What the readers of tables and BPMN share."""
