"""Calling a function in this process from others on the machine, such as a vector env's workers."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener
from typing import Any

from ..errors import AgendaSimError
from ..tasks.user_code import describe

_BACKLOG = 256


class RemoteCall:
    """A function whose copies, forked or pickled, call the original over a private local socket.

    Once that has closed, a copy's calls give None.
    """

    _heard = _closing = _copied = False

    def __init__(self, answer: Callable[[Any], Any]) -> None:
        self._answer = answer
        self._home = os.getpid()
        self._key = os.urandom(32)
        listener = Listener(authkey=self._key, backlog=_BACKLOG)
        self._address = listener.address
        self._server = threading.Thread(target=self._serve, args=(listener,), daemon=True)
        self._server.start()

    @property
    def is_home(self) -> bool:
        """Whether this is the original."""
        return self._home == os.getpid() and not self._copied

    def is_away(self) -> bool:
        """Whether the original is open, in another process."""
        if self._home == os.getpid():
            return False
        try:
            Client(self._address, authkey=self._key).close()
        except (OSError, EOFError, AuthenticationError):
            return False
        return True

    def __call__(self, request: Any) -> Any:
        return self._answer(request) if self.is_home else self._call_home(request)

    def __getstate__(self) -> dict[str, Any]:
        return {"_copied": True, "_home": self._home, "_key": self._key, "_address": self._address}

    def close(self) -> None:
        """Answer no more calls from copies."""
        if not self._closing:
            self._closing = True
            self._call_home(None)  # wakes the server
            self._server.join()

    def _call_home(self, request: Any) -> Any:
        try:
            with Client(self._address, authkey=self._key) as connection:
                connection.send(request)
                reply = connection.recv()
        except (OSError, EOFError):
            if self._heard or self._closing:
                return None
            raise AgendaSimError("the coach is closed, or is on another machine") from None
        self._heard = True
        if isinstance(reply, AgendaSimError):
            raise reply
        return reply

    def _serve(self, listener: Listener) -> None:
        with listener:
            while not self._closing:
                with suppress(OSError, EOFError, AuthenticationError), listener.accept() as caller:
                    request = caller.recv()
                    try:
                        caller.send(None if self._closing else self._answer(request))
                    except Exception as error:
                        caller.send(AgendaSimError(describe(error)))
