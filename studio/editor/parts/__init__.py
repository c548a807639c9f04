"""A form for each part of a process. A field is named as the file names its setting."""
