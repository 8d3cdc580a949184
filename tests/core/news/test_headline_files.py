import gzip

import pytest

from core.errors import WicketbotError
from core.news import headline_files
from core.news.headline_files import read_headlines, read_time
from core.news.model import Item

AT = 1_783_000_800
PLAIN = (
    'outlet,headline,url,published\nOutlet 1,"Opener, 19, retires",https://a.example/1,2026-07-02T14:00Z\n'
)
WANTED = [Item("Opener, 19, retires", "https://a.example/1", AT, "Outlet 1")]


@pytest.fixture
def read(tmp_path):
    def save_and_read(content):
        (path := tmp_path / "h.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_headlines(path)

    return save_and_read


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        gzip.compress(PLAIN.encode(), mtime=0),
        "\ufeffMy headlines\r\n\r\n" + PLAIN.replace("\n", "\r\n") + ",,,\r\nExported today\r\n",
        "Link; Title; Source; First seen\n"
        "https://a.example/1?utm_id=2; Opener, 19, retires; Outlet 1; 1783000800",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == WANTED


def test_with_no_outlet_column_the_host_is_the_outlet(read):
    (item,) = read("first_seen,headline,url\n2026-07-02,Opener One retires,https://www.a.example/1")
    assert item.outlet == "a.example"


@pytest.mark.parametrize(
    "text",
    [
        "2026-07-02 14:00",
        "2026/07/02 19:30+05:30",
        "Thu, 02 Jul 2026 14:00:00 GMT",
        "2 July 2026 2pm",
        "46205.583333",
    ],
)
def test_times_are_read_as_people_write_them(text):
    assert read_time(text) == AT


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN.replace("2026-07-02T14:00Z", "02/07/2026"), "line 2: '02/07/2026' could be more than one day"),
        (PLAIN.replace("2026-07-02T14:00Z", "2 Jul 2026 14:00 IST"), "line 2: .* is not a time"),
        (PLAIN.replace("2026-07-02T14:00Z", ""), "line 2: has no time"),
        (PLAIN.replace("https://a.example/1", "page 4"), "line 2: the url 'page 4' is not a web address"),
        (PLAIN.replace('"', ""), "line 2: has more cells than the header"),
        (PLAIN.replace("Opener, 19, retires", ""), "line 2: has no headline"),
        (PLAIN.encode("utf-16"), "not UTF-8"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-9], "damaged or cut short"),
        ("name,age\n1,2", "no header row"),
        ("headline,url", "has no headlines"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(WicketbotError, match=message):
        read(content)


def test_the_limit_is_on_the_unpacked_size(read, monkeypatch):
    monkeypatch.setattr(headline_files, "MAX_BYTES", 10**6)
    with pytest.raises(WicketbotError, match="1 MB limit"):
        read(gzip.compress(bytes(10**6 + 1)))
