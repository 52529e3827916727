"""`python -m bench NAME [--json] [--quick]`.

A benchmark is a module here with `async def run(args) -> Figures`, and optionally `add_arguments(parser)`.
"""

import argparse
import asyncio
import gc
import json
import pkgutil
from importlib import import_module
from pathlib import Path

import uvloop

from config.server import raise_open_file_limit


def names() -> list[str]:
    folder = Path(__file__).parent
    return [
        module.name
        for module in pkgutil.iter_modules([str(folder)])
        if not module.ispkg and "\nasync def run(" in (folder / f"{module.name}.py").read_text()
    ]


def main() -> None:
    chooser = argparse.ArgumentParser(prog="python -m bench", add_help=False)
    chooser.add_argument("name", choices=names())
    benchmark = import_module(f"bench.{chooser.parse_known_args()[0].name}")
    parser = argparse.ArgumentParser(prog=chooser.prog, parents=[chooser], description=benchmark.__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument(
        "--quick", action="store_true", help="a few seconds at a small size, to see that it runs"
    )
    if hasattr(benchmark, "add_arguments"):
        benchmark.add_arguments(parser)
    args = parser.parse_args()
    raise_open_file_limit()
    # One process plays every phone, and even its young collections, of up to 80 ms, would be counted
    # against the server.
    gc.disable()
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        figures = runner.run(benchmark.run(args))
    print(
        json.dumps(figures, indent=2) if args.json else "\n".join(f"{k:40} {v}" for k, v in figures.items())
    )


if __name__ == "__main__":
    main()
