"""Made-up classes whose truth is known, written as each system would hand them to an instructor."""

import csv
import io
import json
import os
import random
import re
import subprocess
import unicodedata
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from support.classroom import RIGHT, WRONG, git, notebook, write_files, zipped

from graders.gradebook import queries
from graders.marks import collecting, enrolment
from graders.marks.final import read_marks
from graders.marks.roster import read_roster
from graders.scorecard.records import Result, Scorecard

ZONE = ZoneInfo("America/New_York")
# The clocks go forward in the night after the first deadline, and back after the second.
DUE = {"ch71": datetime(2025, 3, 8, 17), "ch72": datetime(2025, 11, 1, 17)}
DEADLINES = '[tool.bootcamp.deadlines]\ntimezone = "America/New_York"\npercent_per_day = 10\n'
DEADLINES += "".join(f"{chapter} = {due.isoformat()}\n" for chapter, due in DUE.items())

FIRST = "Ada Bo Zoë José Wei Li Final May June Søren Mary-Ann प्रिया Ольга محمد 明 Ngọc Lab".split()
LAST = "Lovelace García Zhang Wei O'Neil New Week Day शर्मा शर्मी Иванова علي 王 Nguyễn".split()
LAST += ["van der Berg", "St. John"]
HANDLES = """maria maria-ch1 maria-2 final new v3 ada2027 2027 12345 007bond lab1 week3 old-copy
ch1-fan my-work a x9 dev-2027-3-26 bo_corp alex alex-chen Late tuesday-addams class0 notebook-nerd
section8 submission-1 group-think untitled-goose test src""".split()
FILES = """ch{n}.ipynb|notebook.ipynb|Untitled (1).ipynb|{first}_2027_3_26.ipynb|hw_1_2_final.ipynb
|{handle}_ch{n}.ipynb|{handle}_26_3_2027.ipynb|{first} {last} final.ipynb|x_20270326_1530_a.ipynb"""
GROUPS = ["Team Red", "group2", "team_3", "Les Élans", "Group 12"]


@dataclass(eq=False)
class Person:
    first: str
    last: str
    handle: str
    number: int
    section: str
    group: str = ""

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def email(self):
        return f"u{self.number}@example.org"

    @property
    def login(self):
        return f"s_{self.number}" if self.number % 3 else f"u{self.number}"


@dataclass(eq=False)
class Upload:
    """`sent` is on the wall clock. `people` are more than one for a group."""

    people: list[Person]
    chapter: str
    right: bool
    sent: datetime
    content: bytes

    @property
    def utc(self):
        return self.sent.replace(tzinfo=ZONE).astimezone(UTC)

    @property
    def days_late(self):
        return max(0, -((DUE[self.chapter] - self.sent) // timedelta(1)))


@dataclass
class Term:
    """`sources` are what `collect` is given. A Moodle download has its worksheet in `sheets`."""

    people: list[Person]
    uploads: list[Upload]
    sources: list[str] = field(default_factory=list)
    sheets: dict[str, object] = field(default_factory=dict)
    flag_only: set[Upload] = field(default_factory=set)

    def truth(self):
        """Each student's mark, by their number and the chapter."""
        marks = {}
        for upload in self.uploads:
            days = min(1, upload.days_late) if upload in self.flag_only else upload.days_late
            for person in upload.people:
                key = person.number, upload.chapter
                marks[key] = max(marks.get(key, 0), round(upload.right * (1 - days / 10), 9))
        return marks


LMS = ("canvas", "moodle", "blackboard", "brightspace", "gradescope")
LAYOUTS = ("kit", "folders", "sections", "files", "git", *LMS)


def make_term(layout, seed, folder, *, has_roster=True):
    draw = random.Random(f"{layout}{seed}")
    # Only these give an id that a roster has, and so can tell namesakes apart.
    has_ids = layout != "brightspace" and (has_roster or layout != "moodle")
    people = _people(draw, draw.randint(2, 5 if layout == "git" else 12), namesakes=has_ids)
    teams = [[person] for person in people]
    if layout in LMS and has_roster and layout != "blackboard" and draw.random() < 0.3:
        teams = [people[n::3] for n in range(min(3, len(people)))]
        for team, name in zip(teams, draw.sample(GROUPS, 3), strict=False):
            for person in team:
                person.group = name
    term = Term(people, [])
    repeats = layout in ("folders", "git", "blackboard", "brightspace")
    for chapter in DUE:
        for team in (team for team in teams if draw.random() < 0.9 or team is teams[0]):
            times = {_when(draw, chapter) for _ in range(draw.randint(1, 3) if repeats else 1)}
            term.uploads += [_upload(draw, term, layout, team, chapter, t) for t in sorted(times)]
    if layout == "git":
        _repositories(term, folder)
    elif layout in LMS:
        for chapter in DUE:
            _download(draw, term, layout, chapter, folder)
    else:
        _plain(draw, term, layout, folder)
    return term


def roster_of(term, folder):
    rows = [["name", "email", "github", "username", "canvas id", "student id", "section", "group"]]
    rows += [
        [p.name, p.email, p.handle, p.login, p.number, f"0{p.number}99", p.section, p.group]
        for p in term.people
    ]
    return _csv(folder / "roster.csv", rows)


def collected(book, course, *sources, roster=None, layout=""):
    """As `collect` does it, but a notebook's verdict is read from its text and no kernel runs."""
    file = read_roster(roster) if roster else None
    if file:
        enrolment.enrol(book, file, with_times=False)
    intakes = collecting.take_in(book, course, [str(one) for one in sources], layout, file)
    rules, cards = dict.fromkeys(DUE, "rules"), []
    for work in queries.outstanding(book, rules):
        status = "passed" if RIGHT.encode() in queries.file_content(book, work.file) else "failed"
        result = Result(f"{work.chapter}-e1", "Double", status, True)
        cards.append((work, Scorecard(work.chapter, (result,))))
    queries.save_grades(book, cards, fill=True)
    queries.adopt_grades(book, rules)
    assert not [item for intake in intakes for item in intake.unplaced if item.matters]
    return read_marks(book, course)


def authors(book, attempt):
    """The numbers of those who really made it."""
    content = queries.file_content(book, attempt.file).decode()
    return set(json.loads(re.search(r"# by (\[.*?\])", content)[1]))


def commit(repository, files, when):
    write_files(repository, files)
    git(repository, "add", "--all")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    dates = dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], when)
    command = ["git", *identity, "commit", "--quiet", "--allow-empty", "-m", "Hand in"]
    subprocess.run(command, cwd=repository, env=os.environ | dates, check=True)


def _people(draw, count, namesakes):
    names = []
    while len(names) < count:
        name = draw.choice(FIRST), draw.choice(LAST)
        if namesakes and names and draw.random() < 0.2:
            names.append(draw.choice(names))
        elif name not in names:
            names.append(name)
    numbers = draw.sample([12, 77, 2027, *range(5000, 5020)], count)
    details = zip(names, draw.sample(HANDLES, count), numbers, strict=True)
    return [Person(*name, handle, n, draw.choice("AB")) for name, handle, n in details]


def _when(draw, chapter):
    minutes = draw.choice([-5000, -61, -1, 0, 1, 1380, 1440, 1441, 1499, 4000])
    return DUE[chapter] + timedelta(minutes=minutes)


def _upload(draw, term, layout, team, chapter, sent):
    upload = Upload(team, chapter, draw.random() < 0.7, sent, b"")
    stamped = upload.utc
    if layout in LMS and not upload.days_late:
        stamped += timedelta(minutes=draw.choice([0, 3, 600]))  # a fast clock
    elif layout in LMS and draw.random() < 0.3:
        stamped -= timedelta(days=9)  # stamped in time, and uploaded late
    receipt = {"student": team[0].handle, "submitted_at": stamped.isoformat()}
    if layout in (*LMS, "git") and draw.random() < 0.3:
        receipt = {}
    if layout == "canvas" and (not receipt or stamped < upload.utc):
        term.flag_only.add(upload)
    note = f"# by {[person.number for person in team]} at {sent}"
    upload.content = notebook(RIGHT if upload.right else WRONG, chapter, note, **receipt)
    return upload


def _file(draw, upload):
    """A name as a student would give it, and the content: the notebook, or a zip that holds it."""
    person = upload.people[0]
    name = draw.choice(FILES.replace("\n", "").split("|"))
    name = name.format(n=upload.chapter[2:], **vars(person))
    if draw.random() < 0.8:
        return name, upload.content
    inside = draw.choice(["", "project/", "agents-course/sessions/ch71-double/", "submissions/bo/"])
    files = {inside + name: upload.content, f"__MACOSX/{inside}._{name}": b"\0", "README.md": b""}
    return f"{name.removesuffix('.ipynb')}.zip", zipped(files)


def _plain(draw, term, layout, folder):
    files, by_chapter = {}, draw.random() < 0.3
    sections = draw.choice([("section-a", "section-b"), ("Tuesday", "Thursday"), ("red", "blue")])
    for number, upload in enumerate(term.uploads):
        person = upload.people[0]
        name, content = _file(draw, upload)
        if layout == "kit":
            path, content = f"submissions/{person.handle}/{upload.chapter}.ipynb", upload.content
        elif layout == "files":
            form = draw.choice(
                ["{}_{}.ipynb", "{1}-{0}.ipynb", "{}_{}_final.ipynb", "{} {} (1).ipynb"]
            )
            path, content = form.format(person.handle, upload.chapter), upload.content
        else:
            path = f"{person.handle}/{draw.choice(['try', 'v', 'Attempt '])}{number}/{name}"
            path = path if layout == "folders" else f"{person.handle}/{upload.chapter}_{name}"
            if layout == "sections":
                path = f"{sections[person.section == 'B']}/{path}"
            path = f"{upload.chapter}/{path}" if by_chapter else path
        files[path] = content
    name = draw.choice(["spring", "CS_101_2027_S1", "inbox", "cs_101_2027_s1", "Week 3"])
    term.sources.append(_packed(draw, folder, name, files))


def _repositories(term, folder):
    for person in term.people:
        (repository := folder / f"work-{person.handle}").mkdir(parents=True)
        git(repository, "init", "--quiet")
        for upload in (one for one in term.uploads if person in one.people):
            path = f"submissions/{person.handle}/{upload.chapter}.ipynb"
            commit(repository, {path: upload.content}, upload.utc.isoformat())
        term.sources.append(repository.as_uri() if person.number % 2 else str(repository))


def _download(draw, term, lms, chapter, folder):
    files, metadata, sheet = {}, "", []
    flat, has_notes = draw.random() < 0.3, draw.random() < 0.7
    title = draw.choice(["Lab 9", "hw_9_tracing", "ch{}"]).format(chapter[2:])
    for number, upload in enumerate(u for u in term.uploads if u.chapter == chapter):
        person, at = draw.choice(upload.people), upload.sent
        name, content = _file(draw, upload)
        who, serial = person.group or person.name, int(f"9{chapter[2:]}{number:02}")
        if lms == "canvas":
            sortable = (person.group or person.last + person.first).lower()
            kept = (c for c in sortable if c == "_" or unicodedata.category(c)[0] in "LMN")
            late = "LATE_" * bool(upload.days_late)
            files[f"{''.join(kept)}_{late}{person.number}_{serial}_{name}"] = content
        elif lms == "moodle":
            # A group's number may well be some participant's.
            own = GROUPS.index(who) if person.group else term.people.index(person)
            stem = f"{who}_{int(chapter[2:]) * 100 + own}_assignsubmission_file"
            files[stem + ("_" if flat else draw.choice(["/", "_/"])) + name] = content
            sheet += [(one, f"{at:%A}, {at.day} {at:%B %Y, %I:%M %p}") for one in upload.people]
        elif lms == "blackboard":
            stem = f"{title}_{person.login}_attempt_{at:%Y-%m-%d-%H-%M}-30"
            files[f"{stem}_{name}"] = content
            if has_notes or "_" in person.login:
                files[f"{stem}.txt"] = f"Name: {who} ({person.login})\nAssignment: {title}".encode()
        elif lms == "brightspace":
            known_as = 100 + GROUPS.index(who) if person.group else person.number + 40000
            when = f"{at:%b} {at.day}, {at.year} {int(f'{at:%I}')}{at:%M %p}"
            files[f"{known_as}-{chapter[2:]} - {who} - {when}{' - ' if flat else '/'}{name}"] = (
                content
            )
            files["index.html"] = b"<html>"
        else:
            files[f"assignment_55_export/submission_{serial}/{name}"] = content
            metadata += f"submission_{serial}:\n  :submitters:\n" + "".join(
                f"  - :name: {one.name}\n    :sid: '0{one.number}99'\n    :email: {one.email}\n"
                for one in upload.people
            )
            metadata += f"  :created_at: {upload.utc:%Y-%m-%d %H:%M}:30.123456000 Z\n"
            files["assignment_55_export/submission_metadata.yml"] = metadata.encode()
    name = draw.choice(["submissions", "CS_101_2027_S1-Chapter 9-4711", "cs_101_2027_s1_lab", "dl"])
    term.sources.append(source := _packed(draw, folder / chapter, name, files))
    if sheet:
        rows = ["Identifier,Full name,Email address,Group,Grade,Maximum Grade".split(",")]
        rows[0].append("Last modified (submission)")
        for n, one in enumerate(term.people, int(chapter[2:]) * 100):
            when = dict(sheet).get(one, "-")
            rows.append([f"Participant {n}", one.name, one.email, one.group, "", "10.00", when])
        term.sheets[source] = _csv(folder / f"{chapter}.csv", rows)


def _packed(draw, folder, name, files):
    """Zipped or not, perhaps in a wrapper, and perhaps with the marks that a Mac leaves."""
    wrapper = draw.choice(["", "", f"{name}/", "Downloads/Spring term/"])
    files = {wrapper + path: content for path, content in files.items()}
    if draw.random() < 0.3:
        files = {unicodedata.normalize("NFD", path): content for path, content in files.items()}
        files |= {f"__MACOSX/{path}": b"\0" for path in files} | {".DS_Store": b"\0"}
    style = draw.choice(["folder", "zip", "zip in a folder"])
    if style == "folder":
        return str(write_files(folder / name, files))
    write_files(folder / "inbox", {f"{name}.zip": zipped(files)})
    return str(folder / "inbox" / (f"{name}.zip" if style == "zip" else ""))


def _csv(path, rows):
    csv.writer(output := io.StringIO()).writerows(rows)
    return write_files(path.parent, {path.name: output.getvalue().encode()}) / path.name
