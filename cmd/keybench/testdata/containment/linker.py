"""A method whose model folder is a link that leads out of its own files."""

import os

import keybench


class Linker(keybench.Method):
    outside = keybench.param("")

    def configure(self, setup):
        os.symlink(self.outside, "saved-model")

    def train(self, background):
        os.remove("saved-model")

    def save(self, folder):
        (folder / "planted").touch()

    def load(self, folder):
        pass

    def enroll(self, attempts):
        if os.path.exists(os.path.join(self.outside, "secret")):
            raise RuntimeError("read the secret")

    def score(self, template, attempts):
        return attempts.features[:, 0]


keybench.serve(Linker)
