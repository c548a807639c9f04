"""Texts that inputs are not meant to get."""

NUMBERS = ["-1", "0", "1.5", "²", "٣", "1e999", "NaN", "2147483648", "9" * 19, "9" * 5000, "1,2.3,4"]
PLACES = [".", ":", "a.b.c", "REVIEW.", ".APPROVED", "review.approved", "rule:0", "rule:9", "rule:x", "everywhere:X"]
NAMES = ["new:", "new:\0", "new:previous", "previous", "user:", "group:", "field:", "user:\0", "REVIEW", "amount"]
DAYS = ["0001-01-01", "9999-12-31", "2024-02-30", "9999-12-31T23:59", "../..", "Asia"]
TEXTS = [
    "",
    " ",
    "\0",
    "a\0b",
    "\r\nX: y",
    "\u202e\uffff",
    "ß" * 100,
    "x" * 30_000,
    "'\"%_\\",
    "{x!r:{",
    "<b>",
    "[]",
    "😀",
]
ODDITIES = [*NUMBERS, *PLACES, *NAMES, *DAYS, *TEXTS]
