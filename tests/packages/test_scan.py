import pytest

from apiproof.packages import scan
from apiproof.project.project import Project
from apiproof.support.folders import INSTALLED


@pytest.mark.parametrize("installed", sorted(INSTALLED))
def test_installed_folders_are_scanned_only_when_named(box, installed):
    box.add({"a.py": "", f"lib/{installed}/b.py": ""})
    project = Project.around(str(box.root))
    assert scan.source_files(project, []) == [str(box.root / "a.py")]
    folder = box.root / "lib" / installed
    assert scan.source_files(project, [str(folder)]) == [str(folder / "b.py")]
