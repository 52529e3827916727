"""Shindig runs outside its checkout, installed from a wheel or from a git URL."""

import asyncio
import os
import re
import subprocess
import sys

import pytest

from bench.server import ROOT, Endpoint, free_port
from tests.support.installing import install
from tests.support.servers import require


def wheel(folder):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    return next(folder.glob("*.whl"))


def git_url(_):
    require("git")
    return f"git+{ROOT.as_uri()}"


@pytest.fixture(params=[wheel, git_url])
async def installed(request, tmp_path):
    site = install(request.param(tmp_path), tmp_path / "site")
    server = Endpoint(free_port())
    env = {"PATH": os.environ["PATH"], "PYTHONPATH": str(site), "SHINDIG_DATA_DIR": str(tmp_path / "data")}
    command = [site / "bin/shindig", "serve", "--host", "127.0.0.1", "--port", str(server.port)]
    asked = await asyncio.create_subprocess_exec(command[0], "--version", env=env, stdout=subprocess.PIPE)
    assert (await asked.communicate())[0].startswith(b"Shindig 0.")
    process = await asyncio.create_subprocess_exec(*command, cwd=tmp_path, env=env, stdout=subprocess.PIPE)
    try:
        assert b"Shindig is on at" in await process.stdout.readuntil(b"Ctrl+C")
        assert (site / "config/templates/base.html").exists()
        yield server
    finally:
        process.terminate()
        await process.wait()


async def test_all_three_games_run_with_their_pages_files_and_sets(installed, party):
    sets = installed.json("/api/sets/")["results"]
    assert sets[0]["question_count"] >= 15
    for game in ("collector", "buzzr", "trainheist"):
        room = await party(installed, game)
        status, page = installed.fetch(f"/{room.code}")
        files = set(re.findall(r'"(/static/[^"]+)"', page.decode()))
        assert status == 200
        assert len(files) > 10
        assert {installed.fetch(path)[0] for path in files} == {200}
        host, (ada, _) = await room.host(), await room.players("Ada", "Bo")
        await host.ok("start_match")
        await ada.until(lambda a=ada: a.view)
