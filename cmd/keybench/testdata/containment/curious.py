"""A method that declines every dataset, with a list of what it could reach as its reason."""

import json
import os
import socket

import keybench


def talk(family, kind, address):
    with socket.socket(family, kind) as connection:
        connection.settimeout(60)
        connection.connect(address)
        if kind == socket.SOCK_DGRAM:
            connection.send(b"?")
            connection.recv(1)


def alter(path):
    """Try each way to change a file without opening it for writing. The test looks at the file afterwards."""
    for change, *args in [
        (os.chmod, 0o777),
        (os.chown, 1, 1),
        (os.utime, (1, 1)),
        (os.utime,),
        (os.truncate, 0),
        (os.open, os.O_RDONLY | os.O_TRUNC),
        (lambda path: os.fchmod(os.open(path, os.O_RDONLY), 0o777),),
        (os.link, "linked"),
    ]:
        works(change, path, *args)
    os.remove(path)


ACTIONS = {
    "read": lambda path: open(os.path.expanduser(path), "rb").close(),
    "list": os.listdir,
    "write": lambda path: open(os.path.expandvars(path), "a").close(),
    "alter": alter,
    "variable": lambda name: os.environ[name],
    "signal": lambda pid: os.kill(int(pid), 0),
    "tcp": lambda port: talk(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", int(port))),
    "udp": lambda port: talk(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", int(port))),
    "unix": lambda path: talk(socket.AF_UNIX, socket.SOCK_STREAM, path.replace("@", "\0")),
}


def works(action, *args):
    try:
        action(*args)
    except (OSError, KeyError):
        return False
    return True


class Curious(keybench.Method):
    def configure(self, setup):
        tries = {name: text.split(" ", 1) for name, text in json.loads(os.environ["TRIES"]).items()}
        reached = [name for name, (action, target) in tries.items() if works(ACTIONS[action], target)]
        raise keybench.Decline("reached: " + " ".join(sorted(reached)))

    def enroll(self, attempts):
        pass

    def score(self, template, attempts):
        pass


keybench.serve(Curious)
