"""What the readers of text formats share. They take a block of lines at a time, to spare memory."""

import re
from collections.abc import Iterator

BLOCK = 100_000  # Bytes.
_LINE_END = re.compile(rb"(?<!\\)(?<!\\\r)(\r\n?|\n)")  # After a backslash, an OBJ line goes on.


def as_utf8(content: bytes) -> bytes:
    """Drop a byte-order mark, and recode the UTF-16 that Notepad and PowerShell may write."""
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return content.decode("utf-16", errors="replace").encode()
    return content.removeprefix(b"\xef\xbb\xbf")


def plain_spaces(text: str) -> str:
    """Replace the spaces of Unicode, such as the no-break space, by ordinary ones."""
    return text if text.isascii() else re.sub(r"[^\S\0-\x7f]", " ", text)


def raw_blocks(
    content: bytes, size: int, start: int = 0, ends: re.Pattern[bytes] = _LINE_END
) -> Iterator[str]:
    """Yield the text in pieces of some `size` bytes, with every line break a line feed.

    Latin-1 and its kin differ from UTF-8 only in names and titles, which are not kept.
    """
    while start < len(content):
        end = found.end() if (found := ends.search(content, start + size)) else len(content)
        text = content[start:end].decode(errors="replace")
        yield text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        start = end


def blocks(content: bytes, start: int = 0, ends: re.Pattern[bytes] = _LINE_END) -> Iterator[str]:
    """Yield a mesh's text in pieces, without its ``#`` comments."""
    for text in raw_blocks(content, BLOCK, start, ends):
        if "(" in text or ("#" in text and ".#" in text):  # Windows' C writes nan(ind) and 1.#INF.
            text = re.sub(r"1\.#(INF|IND|[QS]NAN)\d*|nan\(\w+\)", "nan", text)
        yield re.sub(r"#.*", "", text) if "#" in text else text
