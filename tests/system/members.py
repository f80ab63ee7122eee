"""A member at a browser, who remembers what the server has acknowledged."""

import re
import time

import httpx

from tests.system.installation import HTTP


class Member:
    def __init__(self, server, seeded):
        self.pk, self.conversation = seeded["pk"], f"/messages/{seeded['conversation']}/"
        self.client = httpx.Client(base_url=server.url, **HTTP)
        self.likes, self.messages, self.seconds = set(), [], []
        self.client.get(seeded["link"], follow_redirects=True).raise_for_status()
        self.ask("GET", self.conversation)

    def ask(self, method, path, **form):
        headers = (
            {"X-CSRFToken": self.client.cookies.get("csrftoken", ""), "HX-Request": "true"} if form else {}
        )
        started = time.perf_counter()
        response = self.client.request(method, path, data=form, headers=headers)
        self.seconds.append(time.perf_counter() - started)
        assert response.status_code == 200, f"{method} {path} gave {response.status_code}."
        return response

    def browse_like_and_message(self):
        suggested = re.findall(r"/people/(\w+)/react/", self.ask("GET", "/matches/").text)
        if suggested:
            self.ask("GET", f"/people/{suggested[0]}/")
            self.ask("POST", f"/people/{suggested[0]}/react/", reaction="like")
            self.likes.add(suggested[0])
        text = f"Private words {len(self.messages)} of {self.pk}"
        self.ask("POST", self.conversation, text=text)
        self.messages.append(text)

    def assert_nothing_was_lost(self, site):
        self.client.close()
        sent = site.sql(f"SELECT text FROM connect_message WHERE sender_id = {self.pk} ORDER BY id")
        assert [text for (text,) in sent if text.startswith("Private words")] == self.messages
        liked = site.sql(
            "SELECT public_id FROM connect_reaction JOIN people_person target ON target.id = target_id"
            f" WHERE liked AND person_id = {self.pk}"
        )
        assert self.likes <= {public_id for (public_id,) in liked}
