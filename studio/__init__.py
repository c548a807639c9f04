"""The studio: pages, API and command line. Importing this package loads no Flask."""
