from werkzeug.test import EnvironBuilder
from werkzeug.wrappers import Response

response = Response("report body", mimetype="text/plain")
response.add_etag()
response.cache_control.max_age = 300
response.cache_control.public = True
etag, weak = response.get_etag()
request = EnvironBuilder(path="/report", query_string={"page": "2"}, headers={"If-None-Match": f'"{etag}"', "Accept": "text/html;q=0.5, application/json"}).get_request()
response.make_conditional(request)

assert response.status_code == 304 and not weak
assert request.args.get("page", default=1, type=int) == 2
assert request.accept_mimetypes.best_match(["text/html", "application/json"]) == "application/json"
