"""An `Application` in another process. One process serves every run, as imports take seconds."""

import multiprocessing
import traceback
from functools import cache
from multiprocessing.util import Finalize

from tests.proofs.application import Application


@cache
def _pipe():
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    process = spawn.Process(target=_serve, args=(theirs,), daemon=True)
    process.start()
    theirs.close()
    # Unlike `atexit`, this runs in the soak's workers too.
    Finalize(None, lambda: (ours.close(), process.join(10)), exitpriority=0)
    return ours


def _serve(pipe):
    application = None
    while True:
        try:
            action, args, options = pipe.recv()
        except EOFError:
            return
        try:
            if action == "start":
                application = Application(*args)
                pipe.send((None, None, []))
            else:
                pipe.send(application.run(action, *args, **options))
        except Exception:
            pipe.send(("CRASH", traceback.format_exc(), []))


class SecondProcess:
    def __init__(self, uri, name, setup):
        self.run("start", uri, name, setup)

    def run(self, action, *args, **options):
        _pipe().send((action, args, options))
        assert _pipe().poll(120), "the second process hangs"
        return _pipe().recv()
