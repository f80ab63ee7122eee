"""Mail, against a real SMTP server."""

import email
import email.policy
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from django.db import connection
from django.test import Client
from django.utils import timezone

from matchmaker.accounts.links import send_invitations
from matchmaker.connect import actions, mail
from matchmaker.connect.models import Mail, Notice
from matchmaker.connect.tasks import send_mail
from tests.factories import make_person
from tests.pages.scenes import make_member, match, path_of, turn_on
from tests.servers import Served, free_port, wait_for


@pytest.fixture
def smtp(db, settings, monkeypatch):
    """Its `received` lists what it accepted. It refuses mail for anybody called nobody."""
    received, port = [], free_port()

    async def accept(server, session, envelope):
        if envelope.rcpt_tos[0].startswith("nobody"):
            return "550 No such person"
        received.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    settings.EMAIL_URL, settings.EMAIL_HOST, settings.EMAIL_PORT = (
        f"smtp://127.0.0.1:{port}",
        "127.0.0.1",
        port,
    )
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    monkeypatch.setattr(mail, "send_on_commit", lambda task: None)  # as if the broker were down
    controller = Controller(SimpleNamespace(handle_DATA=accept), "127.0.0.1", port)
    controller.start()
    yield SimpleNamespace(received=received, url=settings.EMAIL_URL)
    controller.stop()


def invite(*addresses):
    return send_invitations([make_person(email=address, status="hidden") for address in addresses])


def test_without_a_mail_server_nothing_is_queued(db):
    match(make_member(), make_member())
    assert (invite("ada@example.org"), Notice.objects.count(), Mail.objects.count()) == (0, 2, 0)


def test_a_task_delivered_to_several_workers_sends_each_mail_once(transactional_db, smtp):
    addresses = [f"member{number}@example.org" for number in range(20)]
    assert invite(*addresses, "") == 20

    def work(_):
        send_mail()
        connection.close()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(4)))
    assert sorted(message["To"] for message in smtp.received) == sorted(addresses)
    assert not Mail.objects.exists()


def test_a_running_server_sweeps_up_mail_whose_task_was_lost(shared_with_children, smtp, tmp_path):
    invite("ada@example.org")
    with Served(log=tmp_path / "serve.log", env={"EMAIL_URL": smtp.url}):
        wait_for(lambda: not Mail.objects.exists(), "the sweep")
    assert [message["To"] for message in smtp.received] == ["ada@example.org"]


def test_mail_waits_while_the_mail_server_is_down(smtp, settings):
    invite("ada@example.org")
    port, settings.EMAIL_PORT = settings.EMAIL_PORT, free_port()
    send_mail()
    settings.EMAIL_PORT = port
    send_mail()
    assert len(smtp.received) == 1


def test_a_refused_mail_holds_up_no_other_and_is_given_up_in_the_end(smtp):
    invite("ada@example.org", "nobody@example.org", "ben@example.org")
    send_mail()
    send_mail()
    assert (len(smtp.received), Mail.objects.get().attempts) == (2, 1)
    Mail.objects.update(attempts=mail.MAX_ATTEMPTS - 1, due_at=timezone.now())
    send_mail()
    assert not Mail.objects.exists()


def test_news_names_nobody_and_one_click_stops_it(smtp):
    turn_on(name="Choir\r\nBcc: eve@example.org")
    ada, ben = make_member("Ada"), make_person("Ben")
    match(ada, ben)
    talk = actions.open_conversation([ada, ben])
    for text in ("Secret one", "Secret two"):
        actions.send_message(ben, talk, text)
    send_mail()
    assert sorted(message["Subject"].split(": ")[-1] for message in smtp.received) == [
        "You have a new match",
        "You have a new message",
    ]
    for message in smtp.received:
        assert message["Bcc"] is None
        assert "Ben " not in message.get_content()
        assert "Secret" not in message.get_content()
    link, client = path_of(message["List-Unsubscribe"].strip(" <>")), Client(enforce_csrf_checks=True)
    assert "Stop these emails?" in client.get(link).text
    assert "No more emails" in client.post(link, {"List-Unsubscribe": "One-Click"}).text
    ada.refresh_from_db()
    actions.request_friendship(ben, ada)
    assert not Mail.objects.exists()
