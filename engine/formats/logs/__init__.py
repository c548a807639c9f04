"""Reading event logs, and drawing a first design from one."""
