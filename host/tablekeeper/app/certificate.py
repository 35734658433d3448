"""The self-signed certificate for HTTPS, without which no browser lends its camera.

It is kept, since a browser remembers its owner's consent for one certificate only.
"""

import socket
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID

from tablekeeper.app.addresses import lan_addresses
from tablekeeper.core import files, home

# iOS refuses a certificate that lasts over 825 days, has a shorter RSA key, or lacks either extension below.
_LIFE = timedelta(days=800)
_KEY_BITS = 2048
_RENEWED_BEFORE = timedelta(days=30)


def certificate_file(now: datetime | None = None) -> Path:
    """It holds the key too. Raises TablekeeperError if a new one is needed and cannot be written."""
    now = now or datetime.now(UTC)
    path = home.data_folder() / "https.pem"
    with suppress(OSError, ValueError):
        if x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc > now + _RENEWED_BEFORE:
            return path
    files.write_atomically(path, _issue(now))
    return path


def _issue(now: datetime) -> bytes:
    key = rsa.generate_private_key(public_exponent=65537, key_size=_KEY_BITS)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "tablekeeper")])
    own = socket.gethostname().partition(".")[0]
    names: list[x509.GeneralName] = [
        *(x509.DNSName(name) for name in ("localhost", f"{own}.local") if name.isascii()),
        *(x509.IPAddress(IPv4Address(address)) for address in ("127.0.0.1", *lan_addresses())),
    ]
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + _LIFE)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret
