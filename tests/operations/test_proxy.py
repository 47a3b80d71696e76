"""The shipped nginx.conf, in a real nginx, behind a second proxy."""

import http.client
import os
import re
import shutil
import socket
import ssl
import subprocess
from urllib.parse import urlencode

import pytest

from tests.support.leagues import PASSWORD
from tests.support.servers import ROOT, Process, free_port, shared_install

pytestmark = pytest.mark.processes
NAME = "poker.example.org"
CONFIG = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    {shipped}
    server {{
        listen 127.0.0.1:{outer} ssl;
        ssl_certificate fullchain.pem; ssl_certificate_key privkey.pem;
        location / {{
            proxy_pass https://127.0.0.1:{inner};
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
        }}
    }}
}}
"""


@pytest.fixture
def port(league, settings, tmp_path):
    """Where the outer proxy listens."""
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip("needs nginx")
    certificate = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={NAME} -keyout privkey.pem -out fullchain.pem"
    subprocess.run(["openssl", *certificate.split()], cwd=tmp_path, check=True, capture_output=True)
    install = shared_install(settings.HOME, CHIPLEADER_HOSTS=NAME, CHIPLEADER_HTTPS="1", CHIPLEADER_PROXIES="2")
    with install.serve("--workers", 1) as web:
        inner, outer = free_port(), free_port()
        shipped = (ROOT / "deploy/nginx.conf").read_text()
        for theirs, ours in {
            "listen 80;": f"listen 127.0.0.1:{free_port()};",
            "listen 443 ": f"listen 127.0.0.1:{inner} ",
            "/etc/ssl/chipleader/": "",
            "http://127.0.0.1:8000": web.url,
        }.items():
            assert theirs in shipped
            shipped = shipped.replace(theirs, ours)
        (tmp_path / "nginx.conf").write_text(CONFIG.format(shipped=shipped, inner=inner, outer=outer))
        words = [nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
        with Process(words, tmp_path, ready=lambda _: not socket.create_connection(("127.0.0.1", outer)).close()):
            yield outer


def test_behind_two_proxies_wrong_passwords_block_only_the_visitor_who_typed_them(port, tmp_path):
    tls = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
    tls.check_hostname = False

    def log_in(visitor, password, **headers):
        headers |= {"Host": NAME, "Origin": f"https://{NAME}", "Content-Type": "application/x-www-form-urlencoded"}
        browser = http.client.HTTPSConnection("127.0.0.1", port, source_address=(visitor, 0), context=tls)
        browser.request("GET", "/admin/login/", headers=headers)
        page = browser.getresponse()
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.read().decode())[1]
        form = urlencode({"username": "mia", "password": password, "csrfmiddlewaretoken": token})
        browser.request("POST", "/admin/login/", form, headers | {"Cookie": page.headers["Set-Cookie"].split(";")[0]})
        status = browser.getresponse().status
        browser.close()
        return status

    assert [log_in("127.0.0.2", "wrong") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert log_in("127.0.0.2", PASSWORD, **{"X-Forwarded-For": "203.0.113.9"}) == 429
    assert log_in("127.0.0.3", PASSWORD) == 302
