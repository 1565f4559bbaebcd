"""Whose work it is, from real files, with each case that was once marked wrongly."""

import pytest
from support.classroom import RIGHT, WRONG, git, notebook, run_in, write_files, zipped
from support.downloads import collected
from support.marking import decided, enrolled, saved

from graders.gradebook.queries import add_decisions
from graders.handins.git import push_file
from graders.marks import held
from graders.marks.final import read_class, read_marks
from graders.marks.students import find_student

GOOD, BAD = notebook(RIGHT), notebook(WRONG)
HELD = "held"
WORKSHEET = "Identifier,Full name,Email address,Group,Grade,Maximum Grade\n"
METADATA = b"""submission_9001:
  :submitters:
  - {":name": Ada Abara, ":sid": '01', ":email": a@x.org}
  - {":name": Cy Cruz, ":sid": '03', ":email": c@x.org}
submission_9002:
  :submitters:
  - {":name": Bo Berg, ":sid": , ":email": b@x.org}
"""


def standing(marks):
    return {m.student: HELD if m.status == "open" else m.score for m in marks}


def of(name, body=RIGHT):
    return notebook(body, student=name)


# The files of a source, its roster, and each student's mark.
CASES = {
    "a date in a file's name": (
        {"submissions/ada/Ada_2027_3_26.ipynb": BAD, "submissions/bo/bo_2027_3_25.ipynb": GOOD},
        "",
        {"ada": 0, "bo": 1},
    ),
    "dates in flat files": (
        {"ada_2027_3_26.ipynb": BAD, "bo_2027_3_25.ipynb": GOOD, "cy_2027_11_2.ipynb": GOOD},
        "",
        {"ada": 0, "bo": 1, "cy": 1},
    ),
    "one numbered name in every folder": (
        {"ada/part_1_2_x.ipynb": BAD, "bo/part_1_2_x.ipynb": GOOD},
        "",
        {"ada": 0, "bo": 1},
    ),
    "a Moodle zip with numbers in its name": (
        {
            "CS_101_2027_S1-Chapter 9-4711.zip": zipped(
                {
                    "Al Day_1_assignsubmission_file/a.ipynb": BAD,
                    "Bo Li_2_assignsubmission_file/a.ipynb": GOOD,
                }
            )
        },
        "",
        {"Al Day": 0, "Bo Li": 1},
    ),
    "Gradescope, with a pair": (
        {
            "assignment_55_export/submission_9001/a.ipynb": GOOD,
            "assignment_55_export/submission_9002/a.ipynb": BAD,
            "assignment_55_export/submission_metadata.yml": METADATA,
        },
        "",
        {"Ada Abara": 1, "Bo Berg": 0, "Cy Cruz": 1},
    ),
    "Gradescope without its metadata": (
        {"export/submission_9001/a.ipynb": GOOD, "export/submission_9002/a.ipynb": BAD},
        "",
        {"submission_9001": HELD, "submission_9002": HELD},
    ),
    "two attempts on Blackboard": (
        {
            "Lab_9_ada_attempt_2025-03-01-10-00-00_a.ipynb": GOOD,
            "Lab_9_ada_attempt_2025-03-02-10-00-00_a.ipynb": BAD,
            "Lab_9_b_li_attempt_2025-03-02-10-00-00_a.ipynb": BAD,
        },
        "name,email\nAda,ada@x.org\nBo,b_li@x.org\n",
        {"Ada": 1, "Bo": 0},
    ),
    "two attempts on Brightspace": (
        {
            "7-55 - Al Day - Mar 25, 2025 202 PM/a.ipynb": GOOD,
            "7-55 - Al Day - 26 March 2025 1015 AM/a.ipynb": BAD,
            "index.html": b"",
        },
        "",
        {"Al Day": 1},
    ),
    "a folder's name is taken whole": (
        {"maria/a.ipynb": BAD, "maria-ch1/a.ipynb": GOOD, "maria-ch71/a.ipynb": GOOD},
        "github\nmaria\nmaria-ch1\nmaria-ch71\n",
        {"maria": 0, "maria-ch1": 1, "maria-ch71": 1},
    ),
    "the chapter in every folder's name": (
        {"ada_ch71/a.ipynb": BAD, "bo_ch71/a.ipynb": GOOD},
        "",
        {"ada": 0, "bo": 1},
    ),
    "namesakes in two sections": (
        {"section-a/alex/a.ipynb": BAD, "section-b/alex/a.ipynb": GOOD},
        "",
        {"alex (section-a)": 0, "alex (section-b)": 1},
    ),
    "namesakes in folders of any name": (
        {
            "red/alex/a.ipynb": BAD,
            "red/bo/a.ipynb": BAD,
            "blue/alex/a.ipynb": GOOD,
            "blue/cy/a.ipynb": BAD,
        },
        "",
        {"alex (red)": 0, "alex (blue)": 1, "bo": 0, "cy": 0},
    ),
    "namesakes and nobody else": (
        {"smith/alex/a.ipynb": BAD, "jones/alex/a.ipynb": GOOD},
        "github\nalex\n",
        {"alex (alex)": HELD, "alex (smith)": HELD, "alex (jones)": HELD},
    ),
    "the roster's sections tell namesakes apart": (
        {"section-a/Al Day/a.ipynb": BAD, "section-b/Al Day/a.ipynb": GOOD},
        "name,id,section\nAl Day,x1,A\nAl Day,x2,B\n",
        {"Al Day (x1)": 0, "Al Day (x2)": 1},
    ),
    "two rounds of one class": (
        {
            "spring/al/a.ipynb": BAD,
            "spring/bo/a.ipynb": BAD,
            "resit/al/a.ipynb": GOOD,
            "resit/bo/a.ipynb": BAD,
        },
        "github\nal\nbo\n",
        {"al": 1, "bo": 0},
    ),
    "days of the week": (
        {"Tuesday/ada/a.ipynb": BAD, "Thursday/cy/a.ipynb": GOOD},
        "",
        {"ada": 0, "cy": 1},
    ),
    "a name that could be a nickname": (
        {"alex-chen/a.ipynb": GOOD},
        "name,github\nAlex Chen,achen99\nAlexandra Chen,\n",
        {"alex-chen": HELD, "Alex Chen": HELD, "Alexandra Chen": HELD},
    ),
    "a whole name that only one has": (
        {"alex-chen/a.ipynb": GOOD, "Li, Bo/a.ipynb": BAD},
        "name\nAlex Chen\nBo Li\n",
        {"Alex Chen": 1, "Bo Li": 0},
    ),
    "another's receipt on a flat file": (
        {
            "bo_ch71.ipynb": of("ada"),
            "ada_ch71.ipynb": of("ada", WRONG),
            "cy_final.ipynb": of("cy"),
        },
        "",
        {"ada": HELD, "bo": HELD, "cy": 1},
    ),
    "real names on files, and GitHub names on receipts": (
        {"Al Day.ipynb": of("zed"), "tracing.ipynb": of("bl", WRONG)},
        "name,github\nAl Day,zed\nBo Li,bl\n",
        {"Al Day": 1, "Bo Li": 0},
    ),
    "a Moodle group with a participant's number": (
        {"Team Red_12_assignsubmission_file/a.ipynb": GOOD},
        WORKSHEET + "Participant 11,Al,a@x,Team Red,,9\nParticipant 12,Bo,b@x,Team Blue,,9\n"
        "Participant 13,Cy,c@x,Team Red,,9\n",
        {"Al": 1, "Bo": None, "Cy": 1},
    ),
    "a Moodle group that the roster lacks": (
        {"Team Red_12_assignsubmission_file/a.ipynb": GOOD},
        WORKSHEET + "Participant 12,Bo,b@x,,,9\n",
        {"Team Red": HELD, "Bo": None},
    ),
    "a Canvas group": (
        {"group2_5003_90003_a.ipynb": GOOD, "team_3_5005_90004_a.ipynb": BAD},
        "name,canvas_user_id,group_name\nAl,5003,Group 2\nBo,5004,Group 2\nCy,5005,team_3\n",
        {"Al": 1, "Bo": 1, "Cy": 0},
    ),
    "Canvas names in any script": (
        {"शर्माप्रिया_5001_90001_a.ipynb": GOOD, "शर्मीप्रिया_5002_90002_a.ipynb": BAD},
        "name\nप्रिया शर्मा\nप्रिया शर्मी\n",
        {"प्रिया शर्मा": 1, "प्रिया शर्मी": 0},
    ),
    "folders that may be students or sections": (
        {"red/ada.ipynb": BAD, "red/bo.ipynb": GOOD, "blue/cy/a.ipynb": BAD, "tan/di.ipynb": BAD},
        "",
        {"red": HELD, "blue": 0, "tan": 0},
    ),
    "zips that may be students' or sections'": (
        {"red.zip": zipped({"al.ipynb": BAD, "bo.ipynb": GOOD})}
        | {"tan.zip": zipped({"cy.ipynb": BAD, "di.ipynb": GOOD})},
        "",
        {"red": HELD, "tan": HELD},
    ),
    "sections of three, with a file for each student": (
        {"red.zip": zipped({"al.ipynb": BAD, "bo.ipynb": GOOD, "cy.ipynb": BAD})}
        | {f"tan/{name}.ipynb": GOOD for name in ("di", "ed", "flo")},
        "",
        {"al": 0, "bo": 1, "cy": 0, "di": 1, "ed": 1, "flo": 1},
    ),
    "one student who names two files, among those who name none": (
        {"al/mine.ipynb": BAD, "al/redo.ipynb": GOOD, "bo/ch71.ipynb": BAD, "cy/hw.ipynb": BAD},
        "",
        {"al": 1, "bo": 0, "cy": 0},
    ),
    **{
        f"an odd folder with {cy} and {di}": (
            {f"{top}ada/ch71.ipynb": BAD, f"{top}bo/hw.ipynb": of("bo"), f"{top}ed/x1.ipynb": BAD}
            | {f"{top}{odd}/{cy}.ipynb": BAD, f"{top}{odd}/{di}.ipynb": GOOD},
            "",
            {"ada": 0, "bo": 1, "ed": 0, odd: HELD},
        )
        for top, odd, cy, di in [
            ("", "emailed", "cy", "di"),
            ("submissions/", "emailed", "cy_ch71", "di_ch71"),
            ("", "from slack", "loop_cy", "loop_di"),
            ("", "misc", "s1001", "s1002"),
            ("", "others", "Cy Best/a", "王芳/a"),
        ]
    },
    **{
        f"one student's attempts, {first} and {second}": (
            {"ada/ch71.ipynb": BAD, "bo/ch71.ipynb": BAD, "ed/ch71.ipynb": BAD}
            | {f"cy/{first}.ipynb": BAD, f"cy/{second}.ipynb": GOOD},
            "",
            {"ada": 0, "bo": 0, "ed": 0, "cy": 1},
        )
        for first, second in [
            ("loop", "loop (1)"),
            ("loop", "loop2"),
            ("loop_before", "loop_after"),
            ("loop_v1", "loop_v2"),
            ("double", "use this one"),
            ("attempt1/loop", "attempt2/loop"),
        ]
    },
    "files that a browser has numbered": (
        {"tracing.ipynb": GOOD, "tracing (1).ipynb": BAD, "bo.ipynb": BAD, "bo (1).ipynb": BAD}
        | {"cy.ipynb": of("cy", WRONG), "cy (1).ipynb": GOOD},
        "",
        {"tracing": HELD, "bo": 0, "cy": 1},
    ),
    "numbered files of a student on the roster": (
        {"ada.ipynb": BAD, "ada (1).ipynb": GOOD, "bo.ipynb": BAD},
        "github\nada\nbo\n",
        {"ada": 1, "bo": 0},
    ),
    "a named file for each chapter": (
        {"al/loop.ipynb": GOOD, "al/spans.ipynb": notebook(chapter="ch72"), "bo/x1.ipynb": GOOD},
        "",
        {"al": 1, "bo": 1},
    ),
    "inner folders that everyone names alike": (
        {"al/loop/a.ipynb": BAD, "al/spans/a.ipynb": BAD, "bo/loop/a.ipynb": GOOD}
        | {"bo/spans/a.ipynb": BAD},
        "",
        {"al": 0, "bo": 1},
    ),
    "two others' receipts in one folder": (
        {"red/ch71.ipynb": of("al", WRONG), "red/ch71 (1).ipynb": of("bo"), "cy/a.ipynb": of("cy")}
        | {"cy/b.ipynb": of("bo", WRONG), "di/a.ipynb": BAD, "ed/a.ipynb": BAD},
        "",
        {"red": HELD, "cy": 1, "di": 0, "ed": 0},
    ),
    "uploads to a form": (
        {"tracing - Al Day.ipynb": GOOD, "my agent - Bo Li.ipynb": BAD},
        "name\nAl Day\nBo Li\n",
        {"Al Day": 1, "Bo Li": 0},
    ),
    "a name and an id": (
        {"Day, Al(ad1)/a.ipynb": GOOD, "1002_Bo_Li/a.ipynb": BAD, "Bo Li (ad1)/a.ipynb": GOOD},
        "name,username,id\nAl Day,ad1,1001\nBo Li,bl2,1002\n",
        {"Al Day": 1, "Bo Li": 0, "Bo Li (ad1)": HELD},
    ),
    "a file that names two students": (
        {"ada_and_bo.ipynb": of("ada"), "cy.ipynb": of("cy")},
        "github\nada\nbo\ncy\n",
        {"ada_and_bo": HELD, "ada": HELD, "bo": HELD, "cy": 1},
    ),
    "real names on files, GitHub names on receipts, and no roster": (
        {"Al Day.ipynb": of("zed"), "Bo Li.ipynb": of("bl", WRONG)},
        "",
        {"Al Day": 1, "Bo Li": 0},
    ),
    "two who have swapped files": (
        {"ada.ipynb": of("bo"), "bo.ipynb": of("ada", WRONG)},
        "",
        {"ada": HELD, "bo": HELD},
    ),
    "GitHub's zips of repositories": (
        {"work-ann-main/a.ipynb": GOOD, "work-bo-main/a.ipynb": BAD},
        "github\nann\nbo\n",
        {"ann": 1, "bo": 0},
    ),
    "Classroom 50's clones": (
        {"cs1-lab-ann/a.ipynb": GOOD, "cs1-lab-mary-ann/a.ipynb": BAD},
        "github\nann\nmary-ann\n",
        {"ann": 1, "mary-ann": 0},
    ),
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_whose_work(book, course, tmp_path, case, packed):
    files, roster, expected = CASES[case]
    source = write_files(tmp_path / "in", {"all.zip": zipped(files)} if packed else files)
    roster = saved(book, roster) if roster else None
    marks = collected(book, course, source / "all.zip" if packed else source, roster=roster)
    assert standing(marks) == expected


# Given as two sources, two folders of one student on the roster are two attempts.
@pytest.mark.parametrize("case", sorted({*CASES} - {"namesakes and nobody else"}))
def test_a_folders_contents_are_read_as_the_folder_is(book, course, tmp_path, case):
    files, roster, expected = CASES[case]
    sources = write_files(tmp_path / "in", files).iterdir()
    marks = collected(book, course, *sources, roster=saved(book, roster) if roster else None)
    assert standing(marks) == expected


@pytest.mark.parametrize("name", ["group2", "garci\u0301ajose\u0301", "शर्माप्रिया"])
def test_canvas_ids_and_flags_are_read_after_any_name(book, course, tmp_path, name):
    source = write_files(tmp_path / "in", {f"{name}_LATE_5003_90003_ch71.ipynb": GOOD})
    (mark,) = collected(book, course, source)
    assert (mark.student, mark.counted.sender.lms_id, mark.lateness.late) == (name, "5003", True)


def test_sections_that_are_collected_one_by_one(book, course, tmp_path):
    write_files(tmp_path, {"Section 1/alex/a.ipynb": BAD, "Section 2/alex/a.ipynb": GOOD})
    collected(book, course, tmp_path / "Section 1")
    marks = collected(book, course, tmp_path / "Section 2")
    assert standing(marks) == {"alex (Section 1)": 0, "alex (Section 2)": 1}


@pytest.mark.parametrize("path", ["{}/a.ipynb", "{}.ipynb"])
@pytest.mark.parametrize(
    ("other", "names", "expected"),
    [
        ("blue", "alex di ed", {"alex (red)": 0, "alex (blue)": 1}),
        ("blue", "alex bo cy", {"alex": 1}),
        ("red (2)", "alex di ed", {"alex": 1}),
        ("late", "alex di ed", {"alex": 1}),
    ],
)
def test_sources_of_any_name_are_sections_if_their_classes_differ(
    book, course, tmp_path, path, other, names, expected
):
    for source, people, work in (("red", "alex bo cy", BAD), (other, names, GOOD)):
        files = {path.format(name): work for name in people.split()}
        marks = collected(book, course, write_files(tmp_path / source, files))
    assert standing(mark for mark in marks if "alex" in mark.student) == expected


@pytest.mark.parametrize("path", ["stuff/a.ipynb", "stuff.ipynb"])
def test_a_command_for_each_student_does_not_merge_them(book, course, tmp_path, path):
    for name, work in (("ada", BAD), ("bo", GOOD), ("cy", notebook(WRONG, note="# cy"))):
        marks = collected(book, course, write_files(tmp_path / name, {path: work}))
    assert standing(marks) == {"stuff (ada)": 0, "stuff (bo)": 1, "stuff (cy)": 0}


@pytest.mark.parametrize("source", ["{}", "{}/work"])
@pytest.mark.parametrize("path", ["stuff/a.ipynb", "stuff.ipynb"])
def test_nor_do_two_commands(book, course, tmp_path, source, path):
    for name, work in (("ada", BAD), ("bo", GOOD)):
        marks = collected(book, course, write_files(tmp_path / source.format(name), {path: work}))
    assert standing(marks) == {"stuff (ada)": 0, "stuff (bo)": 1}


def test_a_student_of_the_class_who_also_sends_work_by_other_routes(book, course, tmp_path):
    files = {f"{name}/a.ipynb": BAD for name in ("ada", "bo", "cy")}
    collected(book, course, write_files(tmp_path / "red", files))
    for route, work in (("emailed", GOOD), ("slack", notebook(WRONG, note="# again"))):
        marks = collected(book, course, write_files(tmp_path / route, {"ada/a.ipynb": work}))
    assert standing(marks) == {"ada": 1, "bo": 0, "cy": 0}


def test_numbered_files_are_parted_by_the_layout_that_their_hold_names(book, course, tmp_path):
    source = write_files(tmp_path / "in", {"tracing.ipynb": GOOD, "tracing (1).ipynb": BAD})
    assert "--layout files" in collected(book, course, source)[0].holds[0].reason
    marks = collected(book, course, source, layout="files")
    assert standing(marks) == {"tracing": 1, "tracing (1)": 0}


def test_work_stays_with_a_student_who_changes_their_name(book, course, tmp_path):
    source = write_files(tmp_path / "in", {"Al Day_1_assignsubmission_file/a.ipynb": GOOD})
    collected(book, course, source, roster=saved(book, "name,email\nAl Day,a@x.org\n"))
    assert enrolled(book, "name,email\nAl Zed,a@x.org\n") == []
    assert standing(collected(book, course, source)) == {"Al Zed": 1}


def test_students_folders_from_different_places(book, course, tmp_path):
    write_files(tmp_path, {"ada/stuff/a.ipynb": BAD, "x/bo/stuff/a.ipynb": GOOD})
    marks = collected(book, course, tmp_path / "ada", tmp_path / "x/bo")
    assert standing(marks) == {"ada": 0, "bo": 1}


@pytest.mark.parametrize(
    ("layout", "roster", "expected"),
    [
        ("sections", "", {"ada": 0, "bo": 1}),
        ("folders", "", {"red": 1}),
        ("", "github\nada\nbo\n", {"ada": 0, "bo": 1}),
    ],
)
def test_a_folder_in_doubt_is_settled_by_collecting_again(
    book, course, tmp_path, layout, roster, expected
):
    files = {"red/ada.ipynb": BAD, "red/bo.ipynb": GOOD, "blue/cy.ipynb": BAD}
    source = write_files(tmp_path / "in", files)
    assert "--layout sections" in collected(book, course, source)[1].holds[0].reason
    marks = collected(book, course, source, layout=layout, roster=roster and saved(book, roster))
    assert standing(m for m in marks if m.student not in ("blue", "cy")) == expected


@pytest.mark.parametrize("path", ["Wei Zhang", "Wei Zhang_1_assignsubmission_file"])
def test_a_namesake_on_a_new_roster_inherits_nothing(book, course, tmp_path, path):
    row = WORKSHEET + "Participant 1,Wei Zhang,{}@x.org,,,9\n"
    source = write_files(tmp_path / "in", {f"{path}/a.ipynb": GOOD})
    collected(book, course, source, roster=saved(book, row.format("old")))
    decided(book, course, "Wei Zhang", "71", lambda about: about.comment("For the first."))
    assert enrolled(book, row.format("new")) == ["Wei Zhang"]
    new, old = collected(book, course, source)
    assert (new.student, new.status, new.comment) == ("Wei Zhang (new@x.org)", "not_handed_in", "")
    assert (old.score, old.comment) == (1, "For the first.")


def test_new_groups_do_not_take_over_the_old_groups_work(book, course, tmp_path):
    for chapter, body, teams in (("ch71", RIGHT, "Red Red Blue"), ("ch72", WRONG, "Red Blue Red")):
        rows = "".join(f"{n},{team}\n" for n, team in zip("abc", teams.split(), strict=True))
        files = {"Red_1_assignsubmission_file/a.ipynb": notebook(body, chapter)}
        roster = saved(book, f"github,team\n{rows}")
        marks = collected(book, course, write_files(tmp_path / chapter, files), roster=roster)
    assert [mark.score for mark in marks] == [1, 0, 1, None, None, 0]


def test_a_layout_set_by_hand_replaces_the_first_reading(book, course, tmp_path):
    source = write_files(tmp_path / "in", {"smith/ada/a.ipynb": GOOD, "jones/cy/a.ipynb": BAD})
    assert standing(collected(book, course, source)) == {"smith": 1, "jones": 0}
    decided(book, course, "jones", "71", lambda about: about.override("0.5", "Appeal"))
    assert standing(collected(book, course, source, layout="sections")) == {"ada": 1, "cy": 0.5}


def test_a_push_that_could_not_learn_the_remotes_branch(book, course, tmp_path, monkeypatch):
    git(tmp_path, "init", "--bare", "--initial-branch=trunk", "work.git")
    settings = {"COUNT": "1", "KEY_0": "protocol.version", "VALUE_0": "0"}
    for name, value in settings.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    for content in (GOOD, BAD):
        push_file((tmp_path / "work.git").as_uri(), "submissions/ada/ch71.ipynb", content, "ada")
    (mark,) = collected(book, course, tmp_path / "work.git")
    assert (mark.student, mark.score, len(mark.attempts)) == ("ada", 1, 2)


def test_two_chapters_in_one_notebook_are_two_hand_ins(book, course, tmp_path):
    both = notebook(note='check("ch72-e1", twofold)')
    marks = collected(book, course, write_files(tmp_path / "in", {"ada/a.ipynb": both}))
    assert [(mark.student, mark.chapter) for mark in marks] == [("ada", "ch71"), ("ada", "ch72")]


def test_each_way_to_settle_whose_it_is(book, course, tmp_path):
    files = {f"{name}/a.ipynb": of(name) for name in ("pair", "guest", "junk")}
    files |= {"nick/a.ipynb": of("cy")}
    collected(
        book,
        course,
        write_files(tmp_path / "in", files),
        roster=saved(book, "github\nal\nbo\ncy\n"),
    )
    students, marks = read_class(book, course)
    own = {mark.student: [mark] for mark in marks}
    add_decisions(
        book, held.settle_owner(own["pair"], [find_student(students, n) for n in ("al", "bo")])
    )
    add_decisions(book, held.settle_as_named(own["guest"]) + held.settle_by_receipt(own["nick"]))
    add_decisions(book, held.settle_owner(own["junk"], []))
    assert standing(read_marks(book, course)) == {
        "al": 1,
        "bo": 1,
        "cy": 1,
        "guest": 1,
        "junk": None,
    }


def test_a_dry_run_shows_who_would_get_what_and_saves_nothing(course):
    write_files(course.root / "in", {"Tuesday/ada/a.ipynb": GOOD, "Thursday/cy/b.ipynb": BAD})
    said = run_in(course.root, "collect", "in", "--dry-run").stdout
    assert "as a folder for each section, with its students inside." in said.splitlines()[0]
    assert "cy       ch71     Thursday/cy/b.ipynb" in said
    assert not list(course.root.glob("gradebook*"))
