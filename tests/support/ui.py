"""A running `dd-hooks ui`."""

import http.client
import os
import subprocess
from contextlib import ExitStack, contextmanager
from urllib.parse import urlencode, urlsplit

from tests.support.forking import DD_HOOKS, Fork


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
def serving(box, program=DD_HOOKS):
    arguments = ["ui", "--port", "0", "--no-browser"]
    reading, writing = os.pipe()
    with ExitStack() as stack:
        printed = stack.enter_context(open(reading))
        with open(writing, "wb") as stdout, open(os.devnull) as stdin:
            if box.starts_processes:
                process = subprocess.Popen([program, *arguments], cwd=box.root, env=box.env, stdout=stdout)
                stack.callback(process.wait)
                stack.callback(process.kill)
            else:
                process = Fork(arguments, box.root, box.env, [stdin.fileno(), stdout.fileno(), 2])
                stack.callback(process.end)
        yield Server(printed.readline().strip(), process.pid)
