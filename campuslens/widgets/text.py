"""Showing text that may hold a user's words. Most of Streamlit renders Markdown."""

import re

# Streamlit makes links, emoji, icons and arrows of these even after a backslash, unless they are broken up.
_ACTIVE = re.compile(r"(?i)(:(?=[^\s\d])|:(?=\d+\w*:)|www(?=\.)|@|<(?=[=-])|>(?==)|-(?=[->]))")
_WORD_JOINER = "\u2060"


def markdown(text: object) -> str:
    """Text that Markdown shows as it is, on one line."""
    inert = _ACTIVE.sub(rf"\1{_WORD_JOINER}", " ".join(str(text).split()))
    return re.sub(r"([\\`*_{}\[\]<>#|~$&!]|^[-+=]|(?<=^\d)[.)](?= )|(?<=^\d\d)[.)](?= ))", r"\\\1", inert)
