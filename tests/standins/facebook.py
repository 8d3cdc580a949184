"""Facebook's Graph API on loopback. See `tests.standins.chat` for how to use it. The one chat is "page"."""

import re

from tests.standins.chat import StandIn, read_form, respond

PAGE = "page"
FIELDS = {"feed": {"message", "link"}, "photos": {"caption", "source", "url", "published", "alt_text_custom"}}


def error(code, message, status=400):
    return respond({"error": {"message": message, "type": "OAuthException", "code": code}}, status)


class FacebookStandIn(StandIn):
    name = "facebook"
    token = "stand-in-page-token"
    page_id = "424242"
    version = "v26.0"
    throttle_code = 80001

    def too_many(self, seconds, everywhere):
        return error(self.throttle_code, "There have been too many calls.")

    def bot_refused(self, chat, body):
        return error(200, "(#200) Requires the pages_manage_posts permission", 403)

    async def serve(self, request):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if token != self.token:
            return error(190, f"Malformed access token {token}")
        version, *path = request.path.strip("/").split("/")
        match request.method, version, path:
            case "GET", self.version, ["me"]:
                return respond({"id": self.page_id, "name": "Cricket scores"})
            case "POST", self.version, [self.page_id, "feed" | "photos" as edge]:
                return self._post(request, edge, await read_form(request))
        return error(100, "Unsupported request.")

    def _post(self, request, edge, form):
        if self.checks:
            self.violations += [f"{edge}: unknown field {name}" for name in form.keys() - FIELDS[edge]]
        self._inject_fault(request, PAGE, form)
        text = form.get("message") or form.get("caption", "")
        if PAGE in self.closed | self.blocked:
            return self.bot_refused(PAGE, form)
        if not 0 < len(text) <= 63206:
            return error(100, "(#100) Invalid parameter")
        if self.received and self.received[-1].raw == form:
            return error(506, "Duplicate status message")
        self._spend((None, 4800, 86400))
        self.uploads += "source" in form
        message = self._keep(
            PAGE,
            text=text.replace("\u200b", ""),
            raw=form,
            picture=form.get("source"),
            pings=re.findall(r"@\[\d+", text),
        )
        return respond({"id": message.id} if edge == "feed" else {"id": "1", "post_id": message.id})
