"""A real mail server on loopback, and what it has been sent."""

import re
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from league.mail.sending import send_due, wait_for_sending
from tests.support.servers import free_port


class MailServer:
    def __init__(self):
        self.port = free_port()
        self.messages, self.refusals, self.controller = [], {}, None

    def start(self):
        options = {"server_hostname": "localhost", "auth_require_tls": False}
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, **options)
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
        self.controller = None

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        message = message_from_bytes(envelope.content, policy=policy.default)
        message.recipients = envelope.rcpt_tos
        message.text, message.html = (message.get_body([kind]).get_content() for kind in ("plain", "html"))
        message.paths = re.findall(r"https://league\.example(/\S*)", message.text)
        self.messages.append(message)
        return "250 OK"

    def received(self):
        """Send what is due, and return what has arrived since the last call."""
        wait_for_sending()
        send_due()
        arrived, self.messages = self.messages, []
        return arrived


@pytest.fixture
def mail_server(settings):
    server = MailServer()
    settings.SENDS_EMAIL, settings.SITE_URL, settings.SITE_URL_IS_SET = True, "https://league.example", True
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    server.start()
    yield server
    wait_for_sending()
    server.stop()
