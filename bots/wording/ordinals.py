"""Ordinal numbers."""

from bots.wording.language import N_, Inflected, _

# Many languages have a word of its own for each of the first few.
_FIRST_TEN = (
    *(N_("1st"), N_("2nd"), N_("3rd"), N_("4th"), N_("5th")),
    *(N_("6th"), N_("7th"), N_("8th"), N_("9th"), N_("10th")),
)
_LATER = {1: N_("{number}st"), 2: N_("{number}nd"), 3: N_("{number}rd")}


def ordinal(number: int) -> str:
    if 1 <= number <= len(_FIRST_TEN):
        return Inflected(_(_FIRST_TEN[number - 1]))
    irregular = None if 10 < number % 100 < 14 else _LATER.get(number % 10)
    return Inflected((_(irregular) if irregular else _("{number}th")).format(number=number))


class Numbered(int):
    """A number that a translation may turn into an ordinal: `{day}` is 3, and `{day:2}` is तीसरे."""

    def __format__(self, form: str) -> str:
        return format(ordinal(int(self)), form) if form else str(self)
