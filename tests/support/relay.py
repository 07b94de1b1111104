"""`relay.py SOCKET ARGUMENT...` has a fork run `dd-hooks` on this process's streams, and exits as it does."""

import marshal
import os
import socket
import sys

if __name__ == "__main__":
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(sys.argv[1])
        socket.send_fds(connection, [b"."], [0, 1, 2])
        connection.sendall(marshal.dumps((sys.argv[2:], os.getcwd(), dict(os.environ))))
        sys.exit(connection.recv(1)[0])
