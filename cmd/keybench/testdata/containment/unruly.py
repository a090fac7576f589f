"""A method that misbehaves as its parameter says."""

import ctypes
import os
import signal
import subprocess
import sys
import time

import keybench
import numpy as np

print("1|2|3|4 is printed before the handshake, and ends in no newline", end="")


def start_children(mark):
    """Leave a child, and an orphan in a session of its own. Both hold the plugin's output open."""
    sleep = [sys.executable, "-S", "-c", "import time; time.sleep(900)", mark]
    subprocess.Popen(sleep)
    subprocess.run(
        [sys.executable, "-S", "-c", f"import subprocess; subprocess.Popen({sleep}, start_new_session=True)"]
    )


class Unruly(keybench.Method):
    needs = keybench.Needs(features_only=True)
    fault = keybench.param("none")
    children = keybench.param(False)
    switch = keybench.param("", "if given, the fault happens only while this file exists")

    def configure(self, setup):
        if self.children:
            start_children("child-of-unruly")

    def enroll(self, attempts):
        return attempts.features.mean(axis=0)

    def score(self, template, attempts):
        scores = -np.abs(attempts.features - template).sum(axis=1)
        if self.switch and not os.path.exists(self.switch):
            return scores
        if self.fault == "wait":
            with open(self.switch, "a") as switch:
                print("waiting with GPUs", os.environ.get("CUDA_VISIBLE_DEVICES"), file=switch)
            while os.path.exists(self.switch):
                time.sleep(0.02)
        elif self.fault == "raise":
            np.load(os.path.join(os.getcwd(), "weights.npz"))
        elif self.fault == "segfault":
            ctypes.string_at(0)
        elif self.fault == "exit":
            print("giving up")
            os._exit(3)
        elif self.fault == "hang":
            print("hanging")
            time.sleep(900)
        elif self.fault == "freeze":
            os.kill(os.getpid(), signal.SIGSTOP)
        elif self.fault == "flood":
            while True:
                print("x" * 100_000, end="")
        elif self.fault == "count":
            return scores[1:]
        elif self.fault == "chatter":
            print("y" * 200_000)
        elif self.fault == "stdin":
            input()
        elif self.fault == "memory":
            np.ones(3 << 30, dtype=np.uint8)
        return scores


keybench.serve(Unruly)
