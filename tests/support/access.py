"""What axe finds wrong with a page."""

from axe_playwright_python.async_playwright import Axe


async def accessible(*pages, but=()):
    """`but` names rules that another project's markup breaks."""
    options = {
        "resultTypes": ["violations"],
        "rules": {rule: {"enabled": False} for rule in but},
        # Axe preloads an imported stylesheet as an inline one, which the Content Security Policy refuses.
        "preload": {"assets": ["media"]},
    }
    for page in pages:
        found = await Axe().run(page, options=options)
        assert found.violations_count == 0, found.generate_report()
