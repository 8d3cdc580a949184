import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.news.addresses import PrivateAddress, is_public, refuse_private_number
from core.news.links import clean, identity, is_article


@pytest.mark.parametrize(
    ("given_url", "cleaned"),
    [
        ("HTTPS://Site.Example:443/A?utm_source=x&id=3&ex_cid=OTC#top", "https://site.example/A?id=3"),
        ("../b?fbclid=1", "https://base.example/b"),
        ("//other.example", "https://other.example/"),
        ("https://user:secret@site.example/a b<c>", "https://site.example/a%20b%3Cc%3E"),
        ("javascript:alert(1)", ""),
        ("mailto:desk@site.example", ""),
        ("http://[broken/", ""),
        ("http://site.example:port/", ""),
    ],
)
def test_an_address_is_cleaned(given_url, cleaned):
    assert clean(given_url, "https://base.example/a/page") == cleaned


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(["", "http://", "https://a.example/"]), st.text(max_size=40))
def test_cleaning_twice_changes_nothing(start, rest):
    once = clean(start + rest)
    assert clean(once) == once
    assert not any(each.isspace() for each in once)


def test_spellings_of_one_page_are_one_page():
    spellings = ("http://www.site.example/a/", "https://m.site.example/a", "https://site.example/a/amp/")
    assert {identity(each) for each in spellings} == {"site.example/a"}


@pytest.mark.parametrize(
    ("url", "article"),
    [
        ("https://site.example/news/opener-one-retires-today", True),
        ("https://site.example/story/1543504.html", True),
        ("https://site.example/", False),
        ("https://site.example/player/opener-one-253802", False),
        ("https://www.facebook.com/sharer/1234567", False),
    ],
)
def test_an_article_is_told_from_furniture(url, article):
    assert is_article(url) is article


@pytest.mark.parametrize(
    "host",
    [
        *("10.1.2.3", "192.168.0.9", "169.254.7.7", "100.64.0.1", "0.0.0.0", "224.0.0.9", "127.1", "0x7f.1"),
        *("::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_private_numbers_are_refused_in_every_spelling(host):
    with pytest.raises(PrivateAddress):
        refuse_private_number(host)


@pytest.mark.parametrize("number", ["93.184.216.34", "2606:2800:220:1::1"])
def test_public_numbers_are_public(number):
    assert is_public(number)
