"""Which of a mail server's refusals will stand. Large providers give a 5xx for limits that pass within a day."""

import re

# RFC 3463's codes for a bad address or a mail that is too large, whatever words come with them.
_STANDS = re.compile(r"5\.(1\.([1236]|10)|2\.3|3\.4)\b")
# Gmail's daily limit, a full mailbox, and Exchange Online's daily limits and throttling of a sender.
_PASSES = re.compile(r"5\.(4\.5|2\.2|1\.90|7\.23[23]|2\.25\d)\b")
# Others give a general code or none, and say it in words.
_LIMIT = re.compile(r"quota|\blimits?\b|\brate\b|throttl|too many|per (hour|day)|try again", re.IGNORECASE)
_SIZE = re.compile(r"\bsize\b|too (large|big)", re.IGNORECASE)
_NOT_SIGNED_IN = 530


def is_final(code: int, answer: str) -> bool:
    """Of an answer to a recipient, or to the text."""
    if code < 500 or code == _NOT_SIGNED_IN or _PASSES.match(answer):
        return False
    if _STANDS.match(answer) or _SIZE.search(answer):
        return True
    # RFC 5321 asks that a 552 be taken as temporary, unless it is about the mail's size.
    return code != 552 and not _LIMIT.search(answer)
