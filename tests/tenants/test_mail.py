"""Mail over SMTP, to a server that the test runs."""

import socketserver
import threading
from base64 import b64decode
from email import message_from_bytes
from queue import Queue

import pytest

from forkyard.settings.config import Config
from support.api import ok, refusal
from support.people import Lesson, signed_in
from tenants import mail
from tenants.classes import personal_links


class Conversation(socketserver.StreamRequestHandler):
    def handle(self):
        replies = {b"EHLO": b"250-test\r\n250 AUTH PLAIN", b"AUTH": b"235 ok", b"QUIT": b"221 bye"}
        self.wfile.write(b"220 test\r\n")
        login = None
        for line in self.rfile:
            verb = line[:4].upper()
            if verb == b"AUTH":
                login = b64decode(line.split()[-1])
            if verb == b"RCPT" and b"unknown@" in line:
                self.wfile.write(b"550 no such mailbox\r\n")
                continue
            if verb == b"DATA":
                self.wfile.write(b"354 go on\r\n")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.received.put((login, message_from_bytes(text)))
            self.wfile.write(replies.get(verb, b"250 ok") + b"\r\n")


@pytest.fixture
def server():
    with socketserver.TCPServer(("127.0.0.1", 0), Conversation) as running:
        running.received = Queue()
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.shutdown()


def test_mail_goes_to_the_smtp_server_and_not_to_the_log(server, tmp_path):
    url = f"smtp://user:p%40ss@127.0.0.1:{server.server_address[1]}"
    config = Config(home=tmp_path, smtp_url=url, mail_from="site@example.org")
    mail.send(config, "to@example.org", "Subject", "A link")
    login, message = server.received.get(timeout=30)
    assert login == b"\0user\0p@ss"
    assert (message["From"], message["To"]) == ("site@example.org", "to@example.org")
    assert message.get_payload().strip() == "A link"
    assert not mail.log_of(config).exists()


def test_personal_links_are_reported_as_the_server_took_them(server, in_process, monkeypatch):
    port = server.server_address[1]
    in_process.local = in_process.local.configured(smtp_url=f"smtp://127.0.0.1:{port}")
    lesson = Lesson(signed_in(in_process, "instructor"), name="Réseaux")
    ok(lesson.upload(b"Name,Email\nA,unknown@example.org\nB,b@example.org\nC,c@example.org\n"))
    monkeypatch.setattr(personal_links, "ROUND_SECONDS", 0)
    for remaining, name in ((1, "B"), (0, "C")):
        report = {"sent": 1, "no_address": 0, "refused": ["unknown@example.org"]}
        assert lesson.post("personal-links") == report | {"remaining": remaining}
        entry, (_, message) = lesson.entry(name), server.received.get_nowait()
        assert message["To"] == entry["email"]
        assert f"/seat#{entry['code']}".encode() in message.get_payload(decode=True)
    server.shutdown()
    server.server_close()
    down = lesson.instructor.post(f"{lesson.path}/personal-links")
    assert refusal(down, 503)["code"] == "mail_down"
    assert [seat["mailed"] for seat in lesson.get("seats")] == [False, True, True]


def test_an_invitation_says_whether_its_mail_was_taken(server, in_process, email):
    port = server.server_address[1]
    in_process.local = in_process.local.configured(smtp_url=f"smtp://127.0.0.1:{port}")
    admin = signed_in(in_process, "admin")
    addresses = email, f"{email.partition('@')[0]}.unknown@example.org"
    invited = [ok(admin.post("/admin/accounts", {"email": a, "role": "member"})) for a in addresses]
    assert [each["mail"] for each in invited] == ["sent", "refused"]
    assert all(each["link"]["code"] for each in invited)
