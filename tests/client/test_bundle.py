import ast
import io
import sys
import zipfile

from memoryportal.client import bundle
from tests.client import lines

OWN = ("memoryportal.client", "memoryportal.formats")


def test_the_bundle_carries_no_time_and_only_the_client():
    members = zipfile.ZipFile(io.BytesIO(bundle.build())).infolist()
    assert {member.date_time for member in members} == {(1980, 1, 1, 0, 0, 0)}
    others = [m.filename for m in members if not m.filename.replace("/", ".").startswith(OWN)]
    assert others == ["__main__.py", "memoryportal/__init__.py"]


def test_the_client_is_python_3_9_and_imports_only_the_standard_library():
    imported = set()
    for source in bundle.sources().values():
        for node in ast.walk(ast.parse(source, feature_version=(3, 9))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    foreign = {name for name in imported if name.split(".")[0] not in sys.stdlib_module_names}
    assert {name for name in foreign if not name.startswith(OWN)} == set()


def test_the_downloaded_file_installs_a_client_that_outlives_it(laptop, portal):
    (download := laptop.folder / "memoryctl.pyz").write_bytes(bundle.build())
    laptop.program = [laptop.program[0], "-I", "-S", str(download)]
    laptop.install(portal, "--tier", "full", "--send-messages")
    download.unlink()
    assert "Notes of api." in laptop.start()
    laptop.end(lines.write(laptop.folder / "a.jsonl", [lines.user(lines.RULE)]))
    assert portal.texts == [lines.RULE]
    assert laptop.run(laptop.own / "memoryctl", "uninstall", "--yes").returncode == 0
    assert not laptop.own.exists()
