"""The servers that the Collector benchmark compares, each with the players that speak its protocol."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from bench.collector_dialects import ColyseusPlayer, ShindigPlayer, SocketIoPlayer
from bench.collector_load import ORBS_A_PLAYER, Player
from bench.figures import fresh_server
from bench.server import ROOT, Endpoint, Program, Server, free_port
from collector.rules import arena
from collector.rules.views import MEASURES

FOLDER = ROOT / "bench" / "peers"
PEERS = ("socketio", "colyseus")
DIALECTS: dict[str, type[Player]] = {
    "shindig": ShindigPlayer,
    "daphne": ShindigPlayer,
    "socketio": SocketIoPlayer,
    "colyseus": ColyseusPlayer,
}
RULES = MEASURES | {
    "tick_ms": arena.TICK_MS,
    "power_ms": arena.POWER_MS,
    "max_step_ms": arena.MAX_STEP_MS,
    "countdown_ms": arena.COUNTDOWN_MS,
    "margin": arena.MARGIN,
    "odds": arena.ODDS,
    "orbs_a_player": ORBS_A_PLAYER,
}


def check_peers() -> None:
    version = shutil.which("node") and subprocess.check_output(["node", "--version"], text=True)
    if not version or int(version[1:].split(".")[0]) < 26 or not (FOLDER / "node_modules").is_dir():
        raise SystemExit(
            "The peers need Node 26 or later on PATH, and `npm ci` run in bench/peers. "
            "To measure Shindig alone, add --no-peers."
        )


class Peer(Endpoint, Program):
    def __init__(self, name: str, folder: Path) -> None:
        super().__init__(free_port())
        self.log = folder / "peer.log"
        self._command = ["node", f"{name}.js", json.dumps({"port": self.port, "rules": RULES})]

    def start(self) -> None:
        self.launch(self._command, cwd=FOLDER, env=os.environ | {"NODE_ENV": "production"})

    def is_ready(self) -> bool:
        with socket.create_connection(("127.0.0.1", self.port)):
            return True


@contextlib.contextmanager
def serving(name: str, env: Mapping[str, str] = {}) -> Iterator[Peer | Server]:
    if name in PEERS:
        with tempfile.TemporaryDirectory() as folder, Peer(name, Path(folder)) as peer:
            yield peer
    else:
        with fresh_server(daphne=name == "daphne", env=env) as server:
            yield server
