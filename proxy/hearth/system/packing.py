"""Packages the extension for a browser, configured for one of Hearth's addresses."""

import io
import json
import re
import shutil
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from hearth.folders import bundled
from hearth.store import Database
from hearth.store.preferences import Preference

Browser = Literal["chromium", "firefox"]

BROWSERS: tuple[Browser, ...] = get_args(Browser)

_ADDON_ID = Preference("add-on id", str, "")
_SHIPPED = {".js", ".html", ".css", ".png"}
_STYLESHEET = Path(__file__).parents[1] / "web" / "static" / "hearth.css"
# Mozilla counts all that leaves the browser, even for a program on the same computer.
_LEAVES_THE_BROWSER = ["browsingActivity", "searchTerms", "websiteContent"]


def addon_id(db: Database) -> str:
    """Mozilla signs an id for one account only, and Firefox knows an update by its id."""
    return _ADDON_ID.get(db) or _ADDON_ID.update(db, lambda known: known or f"{{{uuid.uuid4()}}}")


@dataclass(frozen=True)
class Package:
    browser: Browser
    address: str
    addon_id: str
    platform: str = sys.platform

    @property
    def is_remote(self) -> bool:
        return self.address.startswith("https:")

    def manifest(self) -> dict[str, Any]:
        """extension/manifest.json, with all that depends on the browser or the address."""
        fields: dict[str, Any] = json.loads((bundled("extension") / "manifest.json").read_bytes())
        # With this the browser itself keeps the extension from fetching anything but Hearth.
        policy = f"default-src 'self'; connect-src {self.address}"
        fields["content_security_policy"] = {"extension_pages": policy}
        if self.is_remote:
            host = re.sub(r":\d+$", "", self.address) + "/*"  # Firefox accepts no port here
            fields["host_permissions"] = [host]
            fields["content_scripts"][0]["exclude_matches"].append(host)
        if engine := self._search_provider():
            fields["chrome_settings_overrides"] = {"search_provider": engine}
        if self.browser == "firefox":
            fields["background"]["scripts"] = [fields["background"].pop("service_worker")]
            fields["browser_specific_settings"] = {
                "gecko": {
                    "id": self.addon_id,
                    "strict_min_version": "142.0",
                    "data_collection_permissions": {"required": _LEAVES_THE_BROWSER},
                }
            }
        return fields

    def files(self) -> dict[str, bytes]:
        source = bundled("extension")
        return {
            path.relative_to(source).as_posix(): path.read_bytes()
            for path in sorted(source.rglob("*"))
            if path.suffix in _SHIPPED
        } | {
            "manifest.json": json.dumps(self.manifest(), indent=2).encode(),
            "hearth.css": _STYLESHEET.read_bytes(),
            "shared/address.js": f'export const ADDRESS = "{self.address}";\n'.encode(),
        }

    def zipped(self) -> bytes:
        buffer = io.BytesIO()
        with ZipFile(buffer, "w") as archive:
            for name, content in self.files().items():
                archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
        return buffer.getvalue()

    def write(self, parent: Path) -> tuple[Path, Path]:
        """Write the folder and the zip, over earlier ones."""
        folder, archive = parent / f"hearth-{self.browser}", parent / f"hearth-{self.browser}.zip"
        folder.mkdir(parents=True, exist_ok=True)
        archive.write_bytes(self.zipped())
        shutil.unpack_archive(archive, folder)
        return folder, archive

    def _search_provider(self) -> dict[str, object] | None:
        engine = {
            "name": "Hearth",
            "keyword": "hearth",
            "search_url": f"{self.address}/search?q={{searchTerms}}",
            "encoding": "UTF-8",
            "is_default": True,
        }
        if self.browser == "firefox":
            return engine  # an icon over plain http would make it refuse the whole extension
        if self.is_remote or self.platform in ("win32", "darwin"):  # a remote system is not known
            return engine | {"favicon_url": f"{self.address}/static/hearth.svg"}
        return None  # elsewhere Chromium lets no extension set the engine
