"""Addresses: one spelling for each, and what can be told from one."""

import re
from urllib.parse import quote, urljoin, urlsplit, urlunsplit

MAX_LENGTH = 2000
_TRACKING = re.compile(
    r"(utm|at|ns|mc|pk|mtm|ga|hsa|wt)[_.].*|_ga|_gl|_hs\w+|(fb|g|d|ms|tw|y|tt)clid|[gw]braid|igsh(id)?|ex_cid"
    r"|cmp(id)?|ito|[oin]cid|dcmp|xtor|mkt_tok|ref|ref_src|ref_url|smid|oc|traffic_source",
    re.IGNORECASE,
)
_HOST = re.compile(r"[\w.:-]+")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_KEPT_AS_IS = "%/:=&?~+!$,;@'()*"
_RENAMED = {"espncricinfo.com": "cricinfo.com", "bbc.co.uk": "bbc.com"}
_WRAPPER = "news.google.com"
# Many outlets share each of these, so the host does not say whose a page is.
_PLATFORMS = re.compile(
    r"(^|\.)(youtube|facebook|instagram|twitter|x|tiktok|linkedin|pinterest|whatsapp|reddit|google|apple"
    r"|spotify|feedburner|acast|soundcloud|audioboom|spreaker|buzzsprout)\.com$"
    r"|^(medium\.com|youtu\.be|t\.co|t\.me|wa\.me|bsky\.app|threads\.net|anchor\.fm|omny\.fm)$"
)
_ARTICLE = re.compile(r"[^\W_]+([-_][^\W_]+){3}|\d{6}|/20\d\d/\w+/.|/articles?/.|[?&](p|id)=\d")
_NOT_AN_ARTICLE = re.compile(
    r"\.(jpe?g|png|gif|webp|svg|mp[34])$|privacy|cookie|terms-(of|and)|/(tags?|authors?|category|players?"
    r"|cricketers|profiles?|teams?|wiki)/|scorecard|live-cricket-score",
    re.IGNORECASE,
)


def clean(url: str, base: str = "") -> str:
    """The absolute address with no tracking, fragment or password; "" if it is no web address."""
    if len(url) > MAX_LENGTH:
        return ""
    try:
        parts = urlsplit(urljoin(base, url.strip()))
        host, port = parts.hostname or "", parts.port
        path = quote(parts.path or "/", _KEPT_AS_IS)
        pairs = (each for each in parts.query.split("&") if not _TRACKING.fullmatch(each.partition("=")[0]))
        query = quote("&".join(filter(None, pairs)), _KEPT_AS_IS)
    except ValueError:
        return ""
    if parts.scheme not in _DEFAULT_PORTS or not _HOST.fullmatch(host):
        return ""
    place = f"[{host}]" if ":" in host else host
    if port not in (None, _DEFAULT_PORTS[parts.scheme]):
        place += f":{port}"
    return urlunsplit((parts.scheme, place, path, query, ""))


def host_of(url: str) -> str:
    """The site of a clean address: its host and any port, less a prefix such as "www"."""
    host = re.sub(r"^(www\d?|m|amp)\.(?=.*\.)", "", urlsplit(url).netloc)
    return _RENAMED.get(host, host)


def identity(url: str) -> str:
    """The same for every spelling of one page's clean address."""
    parts = urlsplit(url)
    return f"{host_of(url)}{parts.path.rstrip('/').removesuffix('/amp')}?{parts.query}".rstrip("?")


def same_site(one: str, other: str) -> bool:
    """Whether two hosts are the same, or one is under the other."""
    return f".{one}".endswith(f".{other}") or f".{other}".endswith(f".{one}")


def site_host(url: str) -> str:
    """The host, if it tells which outlet a page belongs to."""
    return "" if _is_platform(url) else host_of(url)


def has_domain(url: str) -> bool:
    """As against a number or a bare name, under which an operator may serve many outlets' feeds."""
    return bool(re.search(r"\.[^\W\d][\w-]*$", urlsplit(url).hostname or ""))


def is_wrapper(url: str) -> bool:
    """A search engine's long forwarding address, whose headline ends in the outlet's name."""
    return url.startswith(f"https://{_WRAPPER}/")


def is_article(url: str) -> bool:
    """As against a menu's, a blogroll's or a share button's link."""
    parts = urlsplit(url)
    shaped = _ARTICLE.search(f"{parts.path}?{parts.query}".rstrip("?"))
    return bool(shaped) and not _NOT_AN_ARTICLE.search(parts.path) and not _is_platform(url)


def _is_platform(url: str) -> bool:
    return bool(_PLATFORMS.search(urlsplit(url).hostname or ""))
