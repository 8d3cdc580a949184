"""Lists of sources: the one that ships, what an operator types, and OPML."""

import tomllib
from importlib.resources import files
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from core.errors import WicketbotError
from core.news.links import clean
from core.news.model import Source
from core.news.text import MAX_NAME, one_line

MAX_OPML_BYTES = 2_000_000
MAX_OPML_FEEDS = 2000


def default_sources() -> list[Source]:
    listed = tomllib.loads(files(__package__).joinpath("sources.toml").read_text(encoding="utf-8"))
    return [Source(url, name, kind == "general") for kind in listed for name, url in listed[kind].items()]


def address(typed: str) -> str:
    """A feed's or a page's clean address, from one that may lack its "https://"; "" if it is none."""
    text = typed.strip(" \t\r\n\xa0<>\"',")
    if text.lower().startswith("feed:"):
        text = text[len("feed:") :].lstrip("/")
    if "://" not in text and "." in text.partition("/")[0].strip("."):
        text = f"https://{text}"
    return clean(text) if "://" in text and "@" not in text.split("/")[2] else ""


def read_opml(path: Path) -> tuple[list[Source], list[str]]:
    """The feeds, and the entries that are not web addresses."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_OPML_BYTES + 1)
        if len(content) > MAX_OPML_BYTES:
            raise WicketbotError(f"{path}: larger than the {MAX_OPML_BYTES // 10**6} MB limit for OPML")
        text = content.decode("utf-8-sig")
    except OSError as error:
        raise WicketbotError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise WicketbotError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    # Readers export OPML that is not well-formed, so it is read as a browser would read it.
    # To a browser the head's <title/> never closes, so the head is left out.
    outlines = LexborHTMLParser(text.split("</head>", 1)[-1].replace("\xa0", " ")).css("outline")
    sources, unusable = {}, []
    for fields in (each.attributes for each in outlines):
        if given := fields.get("xmlurl") or fields.get("htmlurl") or fields.get("url"):
            if url := address(given):
                sources[url] = Source(
                    url, one_line(fields.get("title") or fields.get("text") or "", MAX_NAME)
                )
            else:
                unusable.append(one_line(given, 80))
    if not sources:
        raise WicketbotError(f"{path}: lists no feeds; OPML gives each as <outline xmlUrl=...>")
    if len(sources) > MAX_OPML_FEEDS:
        raise WicketbotError(f"{path}: lists more than the limit of {MAX_OPML_FEEDS:,} feeds")
    return list(sources.values()), unusable
