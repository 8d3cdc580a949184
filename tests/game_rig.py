"""Members who play the prediction game through either platform's stand-in."""

import re

ASHA, BEN, CARA = (101, "Asha"), (102, "Ben"), (103, "Cara")


def private_answers(standin):
    if standin.name == "telegram":
        return standin.toasts
    return [each.text for each in standin.received if each.private]


async def tap(standin, message, label, member):
    """Press a button, and return the words that only the presser sees."""
    seen = len(private_answers(standin))
    await standin.press(message, label, member=member)
    return (await standin.until(lambda: private_answers(standin)[seen:]))[0]


async def ask(standin, chat, text, expected, member=None, **how):
    """Type a command, and return the first new message with those words. Alerts may come between."""
    seen = len(standin.messages[chat])
    await standin.say(chat, text, member=member, **how)
    return await arrival(standin, chat, expected, seen)


async def arrival(standin, chat, words, seen=0):
    def found():
        return [each for each in standin.messages[chat][seen:] if words in each.text]

    return (await standin.until(found, 90))[0]  # a Telegram group may have used up its minute


def worth(message, choice):
    """The points that a picks message offers for a choice."""
    line = next(each for each in message.text.split("\n") if each.startswith(f"{choice}: "))
    return int(re.search(r"\d+", line.removeprefix(f"{choice}: "))[0])


def boards(reply):
    """Each board in a reply to /leaderboard, as points by name."""
    found = {}
    for title, *lines in (block.split("\n") for block in reply.text.split("\n\n")):
        if title == "🏅 Leaderboard" and lines:  # Discord shows no gap under the headline
            title, *lines = lines
        rows = (line.partition(". ")[2].rpartition(" · ") for line in lines if line[:1].isdigit())
        board = {name: int(points.split()[0].replace(",", "")) for name, _, points in rows}
        titles = (title, *(line for line in lines if line.startswith(("This competition", "All time"))))
        found |= {each.partition(" · ")[0]: board for each in titles}
    return found
