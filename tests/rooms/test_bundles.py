"""A bundle does what its sources do, or is refused."""

import pytest

from rooms.pages import bundles


@pytest.fixture
def sources(settings, tmp_path):
    settings.STATICFILES_DIRS = [tmp_path]

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
            (tmp_path / name).write_text(text, encoding="utf-8")

    return write


MODULES = {
    "other/shared.js": "export const ran = [];",
    "toy/game.js": """\
import { ran } from "../other/shared.js";
import {
  Box,
  twice as double,
} from "./parts/box.js";
import { close, count } from "./count.js";
const own = "game";
ran.push(own);
export default async function mount() {
  return [own, double(2), new Box().label(), [...count()], close, ran];
}
""",
    "toy/parts/box.js": """\
import { ran } from "../../other/shared.js";
const own = "böx";
ran.push(own);
export const twice = (n) => 2 * n;
export class Box {
  label() { return `${own} sees the window's ${typeof close}`; }
} // The file ends in a comment.""",
    "toy/count.js": """\
\ufeffimport { ran } from "../other/shared.js";
import { twice } from "./parts/box.js";
/** @type {import("./game.js").thing} */
ran.push("count"); // With no import.meta.
export const close = "near";
export function* count() { yield twice(1); }
""",
}


async def test_a_bundle_runs_as_its_sources_do(sources, chromium):
    sources(MODULES)
    served = MODULES | {"toy/bundle.js": bundles.script("toy/game.js")}
    assert bundles.members("toy/game.js") == ["toy/parts/box.js", "toy/count.js", "toy/game.js"]

    async def answer(route):
        name = route.request.url.partition("/static/")[2]
        await route.fulfill(
            body=served.get(name, ""), content_type="text/javascript" if name else "text/html"
        )

    for entry in ("game", "bundle"):
        async with await chromium.new_page() as page:
            await page.route("**/*", answer)
            await page.goto("http://localhost/")
            result = await page.evaluate(f"import('/static/toy/{entry}.js').then((game) => game.default())")
        assert result == ["game", 4, "böx sees the window's function", [2], "near", ["böx", "count", "game"]]


@pytest.mark.parametrize(
    "line",
    [
        'import * as all from "./part.js";',
        'import part from "./part.js";',
        'import "./part.js";',
        "import { a } from './part.js'",
        'export { a } from "./part.js";',
        "export let changing = 1;",
        "export const { a, b } = thing;",
        "export default () => 1;",
        "export default function (room) {}",
        "const here = import.meta.url;",
        'const later = () => import("./part.js");',
        "const later = () => import('./part.js');",
        "await ready;",
        "const data = await ready;",
    ],
)
def test_a_line_that_would_change_its_meaning_is_named(sources, line):
    sources({"toy/game.js": f"// A game.\n{line}\n", "toy/part.js": "export const a = 1;"})
    with pytest.raises(bundles.CannotBundle, match=r"toy/game\.js") as refusal:
        bundles.script("toy/game.js")
    assert str(refusal.value).endswith(line)


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ('import { b } from "./game.js";\nexport const a = 1;', "import each other"),
        ("export const a = 1;\nexport const b = 1;", "both export b"),
        ("export const c = 1, a = 2;", "toy/part.js has no `export` line for it"),
    ],
)
def test_modules_that_do_not_fit_together_are_named(sources, part, cause):
    sources({"toy/game.js": 'import { a } from "./part.js";\nexport const b = a;', "toy/part.js": part})
    with pytest.raises(bundles.CannotBundle, match=cause):
        bundles.script("toy/game.js")


def test_a_stylesheet_keeps_its_order_and_finds_its_pictures(sources):
    untouched = """url(#mask) url("/a.svg") url("data:image/svg+xml,<g fill='url(x)'/>")"""
    sources(
        {
            "toy/all.bundle.css": '@import "parts/one.css";\n@import "../two.css";\na { b: url(own.svg) }',
            "toy/parts/one.css": """i { b: url("../up.svg"), url('here.svg') }""",
            "two.css": f"u {{ b: {untouched} }}",
        }
    )
    assert bundles.stylesheet("toy/all.bundle.css").splitlines() == [
        'i { b: url("/static/toy/up.svg"), url("/static/toy/parts/here.svg") }',
        f"u {{ b: {untouched} }}",
        'a { b: url("/static/toy/own.svg") }',
    ]


@pytest.mark.parametrize("line", ['@import url("one.css");', '@import "one.css" print;'])
def test_an_import_that_a_browser_would_ignore_midway_is_named(sources, line):
    sources({"all.bundle.css": f'@import "one.css";\n{line}', "one.css": "/* No @import here. */"})
    with pytest.raises(bundles.CannotBundle) as refusal:
        bundles.stylesheet("all.bundle.css")
    assert str(refusal.value).endswith(line)
