"""A certificate made on this computer, since browsers give a page no camera without HTTPS."""

from __future__ import annotations

import ipaddress
import logging
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from referee.store.files import write_whole

logger = logging.getLogger(__name__)
LIFE, SPARE = timedelta(days=365), timedelta(days=2)


def _made(names: x509.SubjectAlternativeName) -> bytes:
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "referee")])
    signed = (
        x509.CertificateBuilder(
            subject, subject, key.public_key(), x509.random_serial_number(), now - SPARE, now + LIFE
        )
        .add_extension(names, critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return signed.public_bytes(pem) + secret


def certificate(folder: Path, addresses: Sequence[str]) -> Path:
    """With its key. It is kept while it holds, so that a phone is warned about it only once."""
    path = folder / "camera.pem"
    names = x509.SubjectAlternativeName(x509.IPAddress(ipaddress.ip_address(a)) for a in addresses)
    try:
        kept = x509.load_pem_x509_certificate(packed := path.read_bytes())
        serialization.load_pem_private_key(packed, None)
        known = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        if set(names) <= set(known) and kept.not_valid_after_utc > datetime.now(UTC) + SPARE:
            return path
    except (OSError, ValueError, TypeError, x509.ExtensionNotFound):
        if path.exists():
            logger.warning("%s is damaged, and is made again. The phone will warn of it.", path)
    write_whole(path, _made(names), private=True)
    return path
