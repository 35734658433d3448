"""The address under which other machines reach this one."""

import ipaddress
import re
import socket
from typing import Literal

import ifaddr

DEFAULT_PORT = 8000
# What NetworkManager gives a machine that shares its Wi-Fi.
_HOTSPOT = "10.42.0.1"
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale", "wg")
# Windows names an adapter by a number, and describes it in words.
_VIRTUAL_IN_WORDS = re.compile(r"Virtual|Hyper-V|VPN|\bTAP\b|Tunnel|Wintun|Bluetooth")


def lan_addresses() -> list[str]:
    """The one that phones most likely reach comes first."""
    found = [
        (ip.ip != _HOTSPOT, _is_virtual(adapter), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and _is_reachable(ipaddress.IPv4Address(ip.ip))
    ]
    return [address for *_, address in sorted(found)]


def lan_url(port: int, scheme: Literal["http", "https"] = "http") -> str:
    host = next(iter(lan_addresses()), f"{socket.gethostname().partition('.')[0]}.local")
    return f"{scheme}://{host}:{port}"


def invitation(purpose: Literal["pair", "join"], code: str, port: int) -> str:
    return f"{lan_url(port)}/{purpose}/{code}"


def _is_virtual(adapter: ifaddr.Adapter) -> bool:
    return adapter.name.startswith(_VIRTUAL_ADAPTERS) or bool(_VIRTUAL_IN_WORDS.search(adapter.nice_name))


def _is_reachable(address: ipaddress.IPv4Address) -> bool:
    return not (address.is_loopback or address.is_link_local)
