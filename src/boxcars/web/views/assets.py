"""The static files, at addresses that change when they do, so that browsers can keep them."""

import gzip
import hashlib
import re
from functools import cache, lru_cache
from pathlib import Path

_FOLDER = Path(__file__).parent.parent / "static"
MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_STYLES = ("base", "controls", "layout", "table", "life", "scene")
"""Every page has these, as one sheet. A later one overrides an earlier."""
_NOTES = rb"\A/\* Made by scripts/editor/build-pages.*\n|(?m:^<!--.*-->\n)"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:8]


def _tight(styles: bytes) -> bytes:
    """Without comments, and the spaces that only make it readable."""
    bare = re.sub(rb"\s+", b" ", re.sub(rb"(?s)/\*.*?\*/", b"", styles))
    return re.sub(rb" ?([{};,>]) ?|(:) ", rb"\1\2", bare).replace(b";}", b"}")


@cache
def files() -> dict[str, bytes]:
    found = {
        path.relative_to(_FOLDER).as_posix(): path.read_bytes()
        for path in sorted(_FOLDER.rglob("*"))
        if path.suffix in MEDIA_TYPES
    }
    found["styles.css"] = b"".join(found.pop(f"{name}.css") for name in _STYLES)
    return {
        name: _tight(one) if name.endswith(".css") else re.sub(_NOTES, b"", one)
        for name, one in found.items()
    }


def file(name: str) -> bytes | None:
    """A page's style sheets are sent as one, `styles+gm.css`, which packs smaller."""
    if not name.endswith(".css"):
        return files().get(name)
    parts = [f"{one}.css" for one in name.removesuffix(".css").split("+")]
    is_known = len(files().keys() & parts) == len(parts)
    return b"".join(files()[one] for one in parts) if is_known else None


@lru_cache(maxsize=64)
def packed(body: bytes) -> bytes:
    return gzip.compress(body, mtime=0)


@cache
def _version() -> str:
    return digest(b"".join(files().values()))


def address(name: str) -> str:
    """The version is a folder, so that one module's import of another has it too."""
    return f"/static/{_version()}/{name}"
