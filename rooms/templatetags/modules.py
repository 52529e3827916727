from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from rooms.pages import modules

register = template.Library()


@register.simple_tag(takes_context=True)
def module(context: template.Context, entry: str) -> SafeString:
    """Run one module. A page can have only one import map, so use this once."""
    return format_html(
        '<script type="importmap" nonce="{}">{}</script>{}', context["csp_nonce"], *modules.for_page(entry)
    )
