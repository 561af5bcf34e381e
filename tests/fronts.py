"""A real Caddy in front of Hearth, on loopback, with a certificate made for the test."""

import base64
import hashlib
import os
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from driving import LOOPBACK_ONLY, free_port, is_listening, launch_chromium, program, wait_until

# A browser is told to look for this name on loopback. Other clients use localhost.
PUBLIC_NAME = "hearth.front.example"
PUBLIC_URL = "https://hearth.example.org"  # for tests that only imitate a front's headers
WORKER_IS_READY = """async () => {
  const { navigationPreload } = await navigator.serviceWorker.ready;
  return (await navigationPreload.getState()).enabled;
}"""

# The `log` block and `reverse_proxy` are the recipe in docs/devices.md. The rest keeps Caddy local.
CADDYFILE = """{{
    log {{
        exclude http.log.error http.handlers.reverse_proxy
    }}
    admin off
    auto_https off
    skip_install_trust
    ocsp_stapling off
    servers {{
        protocols h1 h2
    }}
}}
https://:{port} {{
    bind 127.0.0.1
    tls certificate.pem key.pem
    reverse_proxy 127.0.0.1:{hearth_port} {{
        {options}
    }}
}}
"""


def forwarded(client="203.0.113.7", host="hearth.example.org"):
    """The headers that a front adds."""
    return {"Host": host, "X-Forwarded-For": client, "X-Forwarded-Proto": "https"}


@dataclass
class Front:
    port: int
    folder: Path
    key_hash: str

    @property
    def address(self):
        return f"https://{PUBLIC_NAME}:{self.port}"

    @property
    def certificate(self):
        return self.folder / "certificate.pem"

    def chromium(self, *arguments, also_trusting=None, **options):
        """A browser that trusts this certificate, and finds every test name on loopback."""
        trusted = trusting(*filter(None, (self, also_trusting)))
        rules = f"MAP *.example 127.0.0.1, {LOOPBACK_ONLY}"
        return launch_chromium(trusted, *arguments, resolver_rules=rules, **options)


def trusting(*fronts):
    """Chromium's switch for accepting the certificates of these fronts."""
    return f"--ignore-certificate-errors-spki-list={','.join(one.key_hash for one in fronts)}"


@contextmanager
def caddy(hearth_port, folder, options=""):
    folder.mkdir(exist_ok=True)
    front = Front(free_port(), folder, _write_certificate(folder))
    settings = CADDYFILE.format(port=front.port, hearth_port=hearth_port, options=options)
    (folder / "Caddyfile").write_text(settings)
    homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder))
    command = [program("caddy"), "run", "--config", "Caddyfile"]
    with (
        (folder / "caddy.log").open("w") as log,
        subprocess.Popen(command, cwd=folder, env=os.environ | homes, stderr=log) as process,
    ):
        try:
            wait_until(lambda: process.poll() is not None or is_listening(front.port))
            assert process.poll() is None, (folder / "caddy.log").read_text()
            yield front
        finally:
            process.kill()


def _write_certificate(folder):
    """Returns the hash by which Chromium can be told to trust it."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string(f"CN={PUBLIC_NAME}")
    names = x509.SubjectAlternativeName([x509.DNSName(PUBLIC_NAME), x509.DNSName("localhost")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(names, critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / "certificate.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )
    public = key.public_key().public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    return base64.b64encode(hashlib.sha256(public).digest()).decode()
