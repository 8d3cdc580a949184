"""Rosters as bytes: those that the data folder stores, and the file that ships."""

import lzma
import zlib
from array import array
from bisect import bisect_left
from collections import UserDict
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from storage.players.roster import Profile, Roster

SHIPPED = Path(__file__).parent / "shipped" / "players.msgpack.xz"
_ID_LENGTH = 8
_PROFILE = msgspec.msgpack.Decoder(Profile)


def pack(roster: Roster) -> bytes:
    return msgspec.msgpack.encode(replace(roster, profiles=dict(roster.profiles)), order="deterministic")


def unpack(packed: bytes) -> Roster:
    return msgspec.msgpack.decode(packed, type=Roster)


class _File(msgspec.Struct):
    roster: msgspec.Raw  # less its profiles
    profiles: dict[str, msgspec.Raw]
    cricinfo_ids: list[int]  # in order
    register_ids: str  # of the same people, end to end


class _PackedProfiles(UserDict[str, Any]):
    """Unpacks a profile when it is asked for. All of them unpacked would take far more memory."""

    def __getitem__(self, key: str) -> Profile:
        return _PROFILE.decode(self.data[key])


class Shipped:
    """The shipped file: a roster of the whole register, and the register id for each of Cricinfo's."""

    def __init__(self, content: bytes) -> None:
        file, profiles = msgspec.msgpack.decode(lzma.decompress(content), type=_File), _PackedProfiles()
        profiles.data = file.profiles
        self.roster = replace(unpack(bytes(file.roster)), profiles=profiles)
        self._cricinfo_ids, self._register_ids = array("L", file.cricinfo_ids), file.register_ids

    def register_id(self, cricinfo_id: str) -> str | None:
        number = int(cricinfo_id) if cricinfo_id.isdecimal() and len(cricinfo_id) < 10 else -1
        at = bisect_left(self._cricinfo_ids, number)
        if number in self._cricinfo_ids[at : at + 1]:
            return self._register_ids[at * _ID_LENGTH : (at + 1) * _ID_LENGTH]
        return None


def pack_shipped(roster: Roster, by_cricinfo_id: dict[int, str]) -> bytes:
    in_order = sorted(each for each, person in by_cricinfo_id.items() if len(person) == _ID_LENGTH)
    file = _File(
        roster=msgspec.Raw(pack(replace(roster, profiles={}))),
        profiles={key: msgspec.Raw(msgspec.msgpack.encode(each)) for key, each in roster.profiles.items()},
        cricinfo_ids=in_order,
        register_ids="".join(by_cricinfo_id[each] for each in in_order),
    )
    return lzma.compress(msgspec.msgpack.encode(file, order="deterministic"), preset=1)


@cache
def shipped() -> Shipped:
    return Shipped(SHIPPED.read_bytes())


@cache
def shipped_edition() -> str:
    """Changes whenever the shipped file does, and is far quicker to get than its contents."""
    return f"{zlib.crc32(SHIPPED.read_bytes()):08x}"
