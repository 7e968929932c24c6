from werkzeug.routing import Map, Rule, Submount

urls = Map([
    Rule("/", endpoint="index"),
    Submount("/blog", [
        Rule("/<int:year>/<slug>", endpoint="post", methods=["GET", "PUT"]),
        Rule("/files/<path:name>", endpoint="file"),
    ]),
], strict_slashes=False)
adapter = urls.bind("example.test", url_scheme="https")

assert adapter.match("/blog/2024/hello", method="GET") == ("post", {"year": 2024, "slug": "hello"})
assert adapter.build("file", {"name": "a/b.txt"}, force_external=True) == "https://example.test/blog/files/a/b.txt"
assert "PUT" in adapter.allowed_methods("/blog/2024/hello")
