"""From a URL or a folder to a mirror of it."""

from __future__ import annotations

import os
import time
from urllib.parse import urlsplit

from apiproof.mirror import address, folder, store
from apiproof.mirror.catalog import Mirror
from apiproof.mirror.crawl import Crawl
from apiproof.mirror.harvest import OUT_OF_TIME, Harvest
from apiproof.support import files
from apiproof.support.errors import Undecided


def scrape(root: str, url_or_folder: str, max_pages: int, seconds: float) -> tuple[Mirror, Harvest]:
    harvest = Harvest(max_pages, deadline=time.monotonic() + seconds)
    if url := address.resolve(url_or_folder):
        credentials = address.Credentials(url_or_folder.strip())
        return _mirror_site(root, url, credentials, harvest), harvest
    if os.path.isdir(url_or_folder):
        return _mirror_folder(root, url_or_folder, harvest), harvest
    may_hold_secret = "@" in url_or_folder or "?" in url_or_folder  # as a mistyped URL might
    if may_hold_secret or not url_or_folder:
        raise Undecided("the source is neither an http(s) URL nor a folder")
    raise Undecided(f"{url_or_folder} is neither an http(s) URL nor a folder")


def _mirror_site(root: str, url: str, credentials: address.Credentials, harvest: Harvest) -> Mirror:
    name = store.name_for(urlsplit(url).netloc)
    destination = store.destination(root, name)
    Crawl(url, credentials, harvest).run()
    return _save(harvest, address.redact_query(url), name, destination)


def _mirror_folder(root: str, typed_path: str, harvest: Harvest) -> Mirror:
    path = os.path.realpath(typed_path)
    source = os.path.relpath(path, root) if files.is_within(path, root) else path
    name = store.name_for(os.path.basename(os.path.abspath(typed_path)))
    destination = store.destination(root, name)
    if files.is_within(path, destination):
        raise Undecided(f"{source} cannot be mirrored into itself")
    folder.gather(path, source, destination, harvest)
    return _save(harvest, source, name, destination)


def _save(harvest: Harvest, source: str, name: str, destination: str) -> Mirror:
    if not harvest.pages:
        raise Undecided(f"no page was kept: {_why_empty(harvest, source)}")
    store.replace_pages(destination, source, harvest.pages)
    return Mirror(source, name, store.folder_for(name), len(harvest.pages))


def _why_empty(harvest: Harvest, source: str) -> str:
    if harvest.skipped:
        first = harvest.skipped[0]
        return f"{first.source} {first.reason}"
    if harvest.truncated:
        return f"{source} {OUT_OF_TIME}"
    return f"{source} has no documents"
