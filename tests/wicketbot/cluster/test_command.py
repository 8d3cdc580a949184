import json
from pathlib import Path

import jsonschema
import msgspec
import pytest

from core.cricket.played import updates
from core.errors import WicketbotError
from core.simulation.match import simulate
from tests.predictor.positions import shipped
from tests.process import wicketbot
from wicketbot.app.settings import load
from wicketbot.cluster import bus
from wicketbot.cluster.messages import ClusterMessage, Reading, Stamp, Topic
from wicketbot.cluster.settings import ClusterSettings

DOCS = Path(__file__).parents[3] / "docs" / "cluster.md"


@pytest.fixture(autouse=True)
def away_from_any_env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("kafka", "kafka:9092"), (" a:1, b ;PLAINTEXT://c:3/ ", "a:1,b:9092,c:3"), ("[::1]:9", "[::1]:9")],
)
def test_brokers_may_be_written_as_people_write_them(monkeypatch, typed, meant):
    monkeypatch.setenv("WICKETBOT_KAFKA_SERVERS", typed)
    assert load(ClusterSettings).kafka_servers == meant


def test_a_bad_address_is_refused_by_name(monkeypatch):
    monkeypatch.setenv("WICKETBOT_FLINK_ADDRESS", "flink:port")
    with pytest.raises(WicketbotError, match="WICKETBOT_FLINK_ADDRESS: 'flink:port' is not an address"):
        load(ClusterSettings)


def test_a_broker_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(bus, "CONNECT_SECONDS", 0.1)
    with pytest.raises(WicketbotError, match=r"cannot use Kafka at 127\.0\.0\.1:9:"):
        bus.Bus(ClusterSettings.model_construct(kafka_servers="127.0.0.1:9"))


def test_the_printed_schema_describes_what_is_sent(home):
    schema = json.loads(wicketbot(home, "cluster", "schema").stdout)
    update = list(updates(simulate(1), 9))[1]
    ratings = (
        shipped().ratings_for(update.fixture, {}).of([(update.deliveries[0].batter, update.fixture.teams[0])])
    )
    reading = json.loads(msgspec.json.encode(Reading("1", Stamp(1, 1), 0, update, ratings=ratings)))
    jsonschema.validate(reading, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(reading | {"schema": "reading.v2"}, schema)


def messages(kind=ClusterMessage):
    for each in kind.__subclasses__():
        yield from (each, *messages(each))


def test_the_manual_has_every_topic_message_and_field():
    manual = DOCS.read_text()
    names = {each.under("wicketbot") for each in Topic}
    for each in messages():
        if not each.__name__.startswith("_"):
            names |= {each.__struct_config__.tag, *each.__struct_fields__}
    assert {name for name in names if f"`{name}`" not in manual} == set()
