"""The running bot's checks of the feed, applied to a recording as it is played."""

from core.feeds.espn.inspection import check_commentary
from core.feeds.espn.matches import read_matches
from core.feeds.reply_notes import FieldHistory, ReplyNotes
from core.tracker.watchdog import MatchWatchdog
from tests.core.rig import POLL


class AlarmProbe:
    """`raised` has the text of every fault and alarm so far."""

    def __init__(self):
        self._fields, self._watchdog = FieldHistory(), MatchWatchdog(POLL, None, 0)
        self.raised = set()

    def see(self, poll, update, state):
        notes = ReplyNotes()
        bodies = {
            what: [each.body.encode() for each in poll.replies if each.what == what]
            for what in ("scorepanel", "playbyplay")
        }
        listed = [each.fixture.id for body in bodies["scorepanel"] for each in read_matches(body, notes)]
        notes.checks |= check_commentary(bodies["playbyplay"], update)
        self._fields.take(notes)
        self._watchdog.see_listing(state, poll.at, listed=state.fixture.id in listed)
        self._watchdog.see_state(state, poll.at)
        self.raised |= {fault.text for each in self._fields.faults.values() for fault in each}
        self.raised |= {self._watchdog.alarm.text} if self._watchdog.alarm else set()
