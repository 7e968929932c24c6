"""From a URL or a folder to a mirror of it."""

from __future__ import annotations

import os
import time
from urllib.parse import urlsplit

from apiproof.mirror import address, folder, store
from apiproof.mirror.catalog import Mirror
from apiproof.mirror.harvest import Harvest
from apiproof.mirror.site import Crawl
from apiproof.support import files
from apiproof.support.errors import Undecided


def scrape(root: str, typed: str, most_pages: int, seconds: float) -> tuple[Mirror, Harvest]:
    harvest = Harvest(most_pages, time.monotonic() + seconds)
    if url := address.resolve(typed):
        source, name = address.shown(url), store.name_for(urlsplit(url).netloc)
        destination = store.destination(root, name)
        Crawl(url, address.Credentials(typed.strip()), harvest).run()
    elif os.path.isdir(typed):
        path = os.path.realpath(typed)
        source = os.path.relpath(path, root) if files.is_within(path, root) else path
        name = store.name_for(os.path.basename(os.path.abspath(typed)))
        destination = store.destination(root, name)
        if files.is_within(path, destination):
            raise Undecided(f"{source} cannot be mirrored into itself")
        folder.gather(path, source, destination, harvest)
    else:
        # What may be a mistyped URL is not repeated: it may hold a password.
        named = "the source" if any(mark in typed for mark in "@?") or not typed else typed
        raise Undecided(f"{named} is neither an http(s) URL nor a folder")
    if not harvest.pages:
        nothing = (source, "ran out of time" if harvest.truncated else "has no documents")
        raise Undecided(f"no page was kept: {' '.join(next(iter(harvest.skipped), nothing))}")
    store.replace(destination, source, harvest.pages)
    return Mirror(source, name, store.folder_for(name), len(harvest.pages)), harvest
