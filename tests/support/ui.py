"""A real `dd-hooks ui`."""

import http.client
import subprocess
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit

from tests.support.sandbox import DD_HOOKS


class Server:
    def __init__(self, address, pid):
        self.pid = pid
        self.address, self.host = address, urlsplit(address).netloc
        self.cookie = ""
        self.cookie = self.request(address.partition(self.host)[2]).getheader("set-cookie").partition(";")[0]

    def url(self, path):
        return f"http://{self.host}{path}"

    def request(self, path, form=None, **headers):
        connection = http.client.HTTPConnection(self.host, timeout=120)
        headers = {"Cookie": self.cookie, "Content-Type": "application/x-www-form-urlencoded"} | headers
        connection.request("GET" if form is None else "POST", path, form and urlencode(form), headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response


@contextmanager
def serving(box):
    argv = [DD_HOOKS, "ui", "--port", "0", "--no-browser"]
    with subprocess.Popen(argv, cwd=box.root, env=box.env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process.stdout.readline().strip(), process.pid)
        finally:
            process.kill()
