"""Real Chromium, for benchmarks and tests."""

import contextlib
import shutil
from collections.abc import AsyncIterator
from typing import Any

from playwright.async_api import Browser, async_playwright

# Not localhost, so that browsers treat the site as the insecure one that phones see.
SITE_NAME = "party.test"
ENVIRONMENT = {"SHINDIG_HOST_NAMES": SITE_NAME}

PHONE: dict[str, Any] = {
    "viewport": {"width": 360, "height": 640},
    "is_mobile": True,
    "has_touch": True,
    "device_scale_factor": 2,
}
TV: dict[str, Any] = {"viewport": {"width": 1920, "height": 1080}}

# Run before a page's own scripts, this makes Chromium's software WebGL pass for a graphics chip.
CLAIM_A_GPU = """{
    const { prototype } = WebGL2RenderingContext, { getParameter } = prototype, UNMASKED_RENDERER = 0x9246;
    prototype.getParameter = function (name) {
        return name === UNMASKED_RENDERER ? "A graphics chip" : getParameter.call(this, name);
    };
}"""


@contextlib.asynccontextmanager
async def launch(*flags: str) -> AsyncIterator[Browser]:
    # Nothing else resolves, so a page that loads anything from another host fails.
    rules = f"--host-resolver-rules=MAP {SITE_NAME} 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND"
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[rules, "--no-proxy-server", *flags]
        )
        try:
            yield browser
        finally:
            await browser.close()
