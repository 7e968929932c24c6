"""The real ty, asked as much as a large project asks."""

import os
from contextlib import closing

from apiproof.calls.ty.server import Place, TyServer
from apiproof.support import libraries
from apiproof.support.budget import UNLIMITED
from tests.helpers import tools


def test_no_question_is_refused_however_many_are_asked_at_once(box, mocker):
    box.use_python("PyYAML==6.0.2")
    bundle = tools.built_environment() / os.path.basename(libraries.folder(libraries.TY))
    mocker.patch("apiproof.support.libraries.require", return_value=str(bundle))

    with closing(TyServer(f"{box.root}/.venv", str(box.root), UNLIMITED)) as server:
        text = "import yaml\n" + "yaml.SafeLoader('a').get_data()\n" * 200
        paths = [server.open(f"{box.root}/module_{number}.py", text) for number in range(100)]
        for path in paths:
            server.request_diagnostics(path)  # these keep it busy while the others arrive
        requests = [server.request_definitions(Place(paths[0], 2, 22)) for _ in range(10_000)]
        unanswered = [request for request in requests if not server.places(request)]

    assert len(unanswered) == 0
