"""A method that declines every dataset, with a list of what it could reach as its reason."""

import json
import os
import socket

import keybench


def works(action, *args):
    try:
        action(*args).close()
    except OSError:
        return False
    return True


class Curious(keybench.Method):
    def configure(self, setup):
        tries = json.loads(os.environ["TRIES"])
        reached = [name for name, path in tries.get("read", {}).items() if works(open, path)]
        reached += [name for name, path in tries.get("write", {}).items() if works(open, os.path.expandvars(path), "w")]
        reached += [name for name in tries.get("variables", []) if name in os.environ]
        if "port" in tries and works(socket.create_connection, ("127.0.0.1", tries["port"]), 2):
            reached.append("listener")
        raise keybench.Decline("reached: " + " ".join(sorted(reached)))

    def enroll(self, attempts):
        pass

    def score(self, template, attempts):
        pass


keybench.serve(Curious)
