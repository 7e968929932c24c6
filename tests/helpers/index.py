"""A package index on loopback, for pip and npm alike, with small real releases."""

import base64
import hashlib
import html
import io
import json
import re
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

SECRET = "s3cr3t"
_ACCEPTED = (f"Bearer {SECRET}", "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode())


class Index:
    def __init__(self):
        self.files, self.links, self.manifests, self.asked = {}, {}, {}, []
        self.private = self.hangs = False
        self.status = None  # what every request gets, if set
        self.barrier = None  # what every request waits at, if set
        self.stopped = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Request)
        self._server.index = self
        self.address = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.address}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def wheel(self, name, version, code="", yanked=False, python=None, tag="py3-none-any", requires=(), files=None):
        """`files` stand in for the one module."""
        info, data = f"{name}-{version}.dist-info", io.BytesIO()
        headers = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        for requirement in requires:
            headers.append(f"Requires-Dist: {requirement}")
            headers += [f"Provides-Extra: {extra}" for extra in re.findall(r"extra == '(\w+)'", requirement)]
        members = {
            **(files or {f"{name}.py": code}),
            f"{info}/METADATA": "\n".join(headers) + "\n",
            f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        }
        members[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*members, f"{info}/RECORD"])
        with zipfile.ZipFile(data, "w") as archive:
            for path, text in members.items():
                archive.writestr(path, text)
        path = f"/files/{name}-{version}-{tag}.whl"
        marks = ' data-yanked=""' * yanked + (f' data-requires-python="{html.escape(python)}"' if python else "")
        self._publish(name, path, data.getvalue(), marks)
        return data

    def sdist(self, name, version, files):
        self._publish(name, f"/files/{name}-{version}.tar.gz", _archive(f"{name}-{version}", files))

    def _publish(self, name, path, content, marks=""):
        address = f"{path}#sha256={hashlib.sha256(content).hexdigest()}"
        self.links.setdefault(name, []).append(f'<a href="{address}"{marks}>{path.rpartition("/")[2]}</a>')
        self.files[path] = "application/octet-stream", content
        self.files[f"/simple/{name}/"] = "text/html", "".join(["<!DOCTYPE html>", *self.links[name]]).encode()

    def tarball(self, name, version, code="", latest=None, files=None, **fields):
        manifest = {"name": name, "version": version, **fields}
        content = _archive("package", {"package.json": json.dumps(manifest), "index.js": code, **(files or {})})
        path = f"/files/{name}-{version}.tgz"
        dist = {"tarball": self.url + path, "shasum": hashlib.sha1(content).hexdigest()}
        self.manifests.setdefault(name, {})[version] = {**manifest, "dist": dist}
        page = {"name": name, "dist-tags": {"latest": latest or version}, "versions": self.manifests[name]}
        page["time"] = dict.fromkeys(self.manifests[name], "2020-01-01T00:00:00.000Z")
        self.files[path] = "application/gzip", content
        self.files[f"/{name}"] = "application/json", json.dumps(page).encode()


def _archive(top, files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(f"{top}/{path}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()


class _Request(BaseHTTPRequestHandler):
    def do_GET(self):
        index, path = self.server.index, unquote(self.path)
        index.asked.append(path)
        if index.hangs:
            index.stopped.wait()
            return
        if index.barrier:
            index.barrier.wait()
        is_refused = index.private and self.headers["Authorization"] not in _ACCEPTED
        status = index.status or (401 if is_refused else 200 if path in index.files else 404)
        kind, body = index.files[path] if status == 200 else ("text/plain", b"no")
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=3600")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass
