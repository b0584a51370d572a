"""Make this environment's programs findable, even where it was never activated."""

import os
import sysconfig


def put_on_path() -> None:
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
    if not path.startswith(scripts + os.pathsep):
        os.environ["PATH"] = scripts + os.pathsep + path
