import io
import json
from werkzeug.test import Client
from werkzeug.utils import secure_filename
from werkzeug.wrappers import Request, Response

@Request.application
def app(request):
    upload = request.files["file"]
    body = {"name": secure_filename(upload.filename), "size": len(upload.read()), "theme": request.cookies.get("theme")}
    response = Response(json.dumps(body), status=201, mimetype="application/json")
    response.set_cookie("uploaded", "yes", max_age=60, httponly=True, samesite="Lax")
    return response

client = Client(app)
client.set_cookie("theme", "dark")
response = client.post("/", data={"file": (io.BytesIO(b"hello"), "my notes.txt")})
assert response.json == {"name": "my_notes.txt", "size": 5, "theme": "dark"}
assert client.get_cookie("uploaded").value == "yes"
