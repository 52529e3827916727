"""Network addresses: a visitor's, and those at which a phone can reach this server."""

import ipaddress
import re

import ifaddr
from django.conf import settings
from django.http.request import split_domain_port

# `serve` sets this to its --host.
listening_on = "0.0.0.0"

# Adapters of containers, virtual machines and VPNs, which a phone on the Wi-Fi seldom reaches.
_VIRTUAL = re.compile(
    r"docker|^br-|veth|virbr|vbox|virtual|vmnet|vmware|tun|tap|^wg|tailscale|^zt|bridge|wsl", re.I
)


def name_in(host: str) -> str:
    return split_domain_port(host)[0].strip("[]")


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")


def network_of(address: str) -> str:
    """What counts as one address. An IPv6 customer has a whole /64 to pick from, so it is their first."""
    try:
        ip = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(ip.ipv4_mapped or ipaddress.IPv6Network((int(ip), 64), strict=False).network_address)


def of_machine() -> list[str]:
    """This machine's IPv4 addresses, the likeliest first. Listing interfaces sends no packet."""
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return [address for *_, address in sorted(found)]


def origins(scheme: str, host: str) -> list[str]:
    """Where to send phones, best first, given how this request came. Never an address of loopback."""
    if settings.PUBLIC_URL:
        return [settings.PUBLIC_URL]
    name, port = name_in(host), split_domain_port(host)[1]
    names = of_machine() if listening_on in ("0.0.0.0", "::", "") else [listening_on]
    hosts = [] if is_loopback(name) or name in ("0.0.0.0", "::") else [host]
    # Behind TLS the other addresses have no certificate.
    if scheme == "http" or not hosts:
        bracketed = (f"[{other}]" if ":" in other else other for other in names if not is_loopback(other))
        hosts += [f"{other}:{port}" if port else other for other in bracketed]
    return [f"{scheme}://{one}" for one in dict.fromkeys(hosts)]
