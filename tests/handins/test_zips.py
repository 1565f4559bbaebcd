"""A bad zip gets a refusal with its cause, and costs the rest of the class nothing."""

import random
import struct
import zipfile

import pytest
from support.classroom import configured, found_in, notebook, write_files, zipped

from graders.handins import zips


def patched(offset: int, layout: str, value: int, count: int = 1) -> bytes:
    """A zip with one field changed in each record of its central directory."""
    content = bytearray(zipped({f"{n}/ch71.ipynb": notebook() for n in range(count)}))
    position = 0
    while (position := content.find(b"PK\x01\x02", position + 1)) > 0:
        struct.pack_into(layout, content, position + offset, value)
    return bytes(content)


def nested(depth: int) -> bytes:
    return zipped({"inner.zip": nested(depth - 1)} if depth else {"ch71.ipynb": notebook()})


def link() -> zipfile.ZipInfo:
    info = zipfile.ZipInfo("ch71.ipynb")
    info.external_attr = 0o120777 << 16
    return info


FLAGS, SIZE = (8, "<H"), (24, "<I")
BAD = {
    "climbs": (zipped({"../../escaped.ipynb": notebook()}), "leads outside"),
    "climbs on windows": (zipped({"..\\escaped.ipynb": notebook()}), "leads outside"),
    "absolute": (zipped({"/escaped.ipynb": notebook()}), "leads outside"),
    "drive": (zipped({"C:/escaped.ipynb": notebook()}), "leads outside"),
    "long path": (zipped({"a/" * 600 + "x.ipynb": notebook()}), "1,000 characters"),
    "link": (zipped({link(): b"../elsewhere"}), "symbolic link"),
    "encrypted": (patched(*FLAGS, 1), "password"),
    "one huge file": (patched(*SIZE, 2**31), "limit of 50 MB"),
    "many large files": (patched(*SIZE, 40 * 2**20, count=3), "limit of 100 MB"),
    "understates its size": (patched(*SIZE, 10), "damaged"),
    "bzip2": (zipped({"ch71.ipynb": notebook()}, zipfile.ZIP_BZIP2), "unusual method"),
    "nested": (nested(2), "3 deep"),
    "cut off": (nested(0)[:-30], "damaged"),
    "empty": (zipped({}), "holds no files"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_students_bad_zip_is_their_row_alone(course, tmp_path, fault):
    content, cause = BAD[fault]
    download = {"ada_1_1_work.zip": content, "bo_2_2_a.zip": nested(1)}
    write_files(tmp_path, {"class.zip": zipped(download)})
    before = sorted(tmp_path.rglob("*"))
    (ada, bo), unplaced = found_in(course, tmp_path / "class.zip")
    assert (ada.sender.name, ada.content) == ("ada", None) and cause in ada.cause
    assert (bo.sender.name, bo.content) == ("bo", notebook())
    assert not unplaced and sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"PK", "damaged"), (patched(*SIZE, 40 * 2**20, count=13), "500 MB"), BAD["climbs"]],
    ids=["damaged", "bomb", "climbs"],
)
def test_a_bad_zip_of_the_class_is_nobodys_row(course, tmp_path, content, cause):
    write_files(tmp_path, {"spring.zip": content})
    handins, (refused,) = found_in(course, tmp_path / "spring.zip")
    assert not handins and refused.matters and cause in refused.reason


def test_zips_inside_a_zip_share_its_allowance(course, tmp_path):
    course = configured(course, "limits.notebook_mb = 99")
    inner = patched(*SIZE, 99 * 2**20)
    write_files(tmp_path, {"class.zip": zipped({f"s_{n}_1_a.zip": inner for n in range(1, 8)})})
    handins, _ = found_in(course, tmp_path / "class.zip")
    assert ["500 MB" in handin.cause for handin in handins] == [False] * 5 + [True] * 2


def test_too_many_members(course, tmp_path, monkeypatch):
    monkeypatch.setattr(zips, "MOST_MEMBERS", 2)
    write_files(tmp_path, {"class.zip": zipped(dict.fromkeys("abc", b""))})
    assert "more than the limit of 2 files" in found_in(course, tmp_path / "class.zip")[1][0].reason


def test_random_damage_never_stops_the_class(course, tmp_path):
    draw, files = random.Random(0), {}
    for number in range(1, 400):
        content = bytearray(nested(number % 2))
        for _ in range(3):
            content[draw.randrange(len(content))] = draw.randrange(256)
        files[f"s_{number}_1_a.zip"] = bytes(content)
    write_files(tmp_path, {"class.zip": zipped(files)})
    handins, _ = found_in(course, tmp_path / "class.zip")
    assert len({handin.sender for handin in handins}) == len(files)
    assert {handin.content for handin in handins if not handin.cause} == {notebook()}
