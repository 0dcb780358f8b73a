"""The child's side of a run. It speaks JSON lines: its id, then messages, then how it ended."""

import json
import os
import pkgutil
import socket
import sys
import traceback
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from knn_course.instructor.sandbox.settings import Settings

Handler = Callable[[Any], Iterable[Any]]


def load_handler(settings: Settings) -> Handler:
    for name in settings.preload:
        import_module(name)
    return pkgutil.resolve_name(settings.handler)


def serve(handler: Handler, channel: socket.socket, scratch: str) -> None:
    """Wait for one job, and send back what the handler yields, and exit."""
    encode, leave = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode, os._exit

    def send(value: Any) -> None:
        channel.sendall(encode(value).encode(errors="replace") + b"\n")

    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # From the start-up log to nowhere.
    sys.path.append(scratch)
    sys.dont_write_bytecode = True
    try:
        send(os.getpid())
        for message in handler(json.loads(channel.makefile("rb").readline())):
            send({"message": message})
        send({"end": "finished"})
    except MemoryError:
        send({"end": "out of memory"})
    except BaseException:
        send({"end": traceback.format_exc()})
    finally:
        leave(0)


if __name__ == "__main__":
    settings = Settings.from_json(sys.argv[1])
    serve(load_handler(settings), socket.socket(fileno=int(sys.argv[2])), settings.scratch)
