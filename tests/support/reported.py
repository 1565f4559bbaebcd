"""Classes for the reports and the desk: hand-ins with their scorecards, as if they had been run."""

import json
import random
from datetime import UTC, datetime, timedelta

from support.classroom import RIGHT, configured, edits_in, notebook

from graders.gradebook import intake, queries, store
from graders.handins.finding import HandIn
from graders.handins.names import Sender
from graders.handins.receipt import Receipt
from graders.reports.roll import read_roll
from graders.scorecard.records import Problem, Result, Scorecard, Verdict

HOSTILE = "\"'></title></pre></style><script>document.title=1</script><img src=x.png id=in>{{7*7}}"
PROMPT = "**One success:**\n\n**One question:**"
DUE = datetime(2025, 3, 20, 17, tzinfo=UTC)
_SETTINGS = """
[tool.bootcamp.deadlines]
timezone = "UTC"
percent_per_day = 10
ch71 = 2025-03-20T17:00:00
[tool.bootcamp.written]
ch71-ticket = 2
"""
_FIRST = "Ada Bo Cy Dara Émile Fen Gita Hugo Iris 明 Kofi Lena Maximiliana Noor Otto".split()
_LAST = (
    "Abara Berg Chen Diallo Eriksen Fox García Haddad Ito Jones Kowalczyk Lund Mehta Novak Okafor "
    "Petrov Quinn Rossi Singh Wolfeschlegelsteinhausen-Featherstonehaugh"
).split()
NAMES = [f"{first} {last}" for first in _FIRST for last in _LAST]


def asking(course):
    """The course with a deadline for ch71, and a written question there that is worth 2."""
    starter = course.chapter("71").starter
    document = json.loads(starter.read_bytes())
    document["cells"].append(_ticket(PROMPT))
    starter.write_text(json.dumps(document), encoding="utf-8")
    return configured(course, _SETTINGS)


def work(student, chapter="ch71", *broken, body=RIGHT, said="Not doubled.", **details):
    """A hand-in and its scorecard. It may have a `text`, a `doubt`, and be sent `days_late`."""
    document = json.loads(notebook(body, chapter, note=f"# {student!r}"))
    if text := details.pop("text", ""):
        document["cells"].append(_ticket(text))
    if "days_late" in details:
        sent = DUE + timedelta(details.pop("days_late"), hours=-1)
        details["receipt"] = Receipt(submitted_at=sent)
    content, doubt = json.dumps(document).encode(), details.pop("doubt", "")
    verdicts = tuple(Verdict(rule, said, "broken", (("got", said),), said, said) for rule in broken)
    status = "failed" if broken else "passed"
    result = Result(f"{chapter}-e1", "Double", status, True, verdicts, doubt=doubt)
    card = Scorecard(chapter, (result,), (Problem(1, "error", said),) if broken else ())
    details["edits"] = edits_in(content)
    return HandIn(Sender(student), student, chapter, content, repr(content), **details), card


def roll_of(course, works, decisions=(), source="class"):
    """Add these to the course's gradebook."""
    cards = {handin.work: card for handin, card in works}
    with store.writing(path := course.root / "gradebook.sqlite", create=True) as book:
        intake.record(book, source, [handin for handin, _ in works])
        waiting = queries.outstanding(book, {card.chapter: "rules" for card in cards.values()})
        queries.save_grades(book, [(one, cards[one.digest]) for one in waiting], fill=True)
        queries.add_decisions(book, decisions)
    return read_roll(path, course)


def class_of_300():
    """Every third breaks a rule, every tenth leaves the question blank, and four are held."""
    draw, works = random.Random(0), []
    for n, name in enumerate(NAMES):
        text = f"**One success:** I found {n} gaps.\n\n**One question:** Is $1 or $2 fair?"
        details = {"days_late": draw.choice([0, 0, 0, 2])} if n not in (7, 8, 9) else {}
        details |= {"text": text * bool(n % 10), "doubt": "It calls the kit's own." * (n == 11)}
        broken, body = ((), RIGHT) if n % 3 else (("twice",), f"return number + {n}")
        said = "The result is twice the number, whichever number is given."
        works += [work(name, "ch71", *broken, body=body, said=said, **details), work(name, "ch72")]
    return works


def _ticket(source):
    role = {"bootcamp": {"written": "ticket"}}
    return {"cell_type": "markdown", "source": source, "id": "ch71-ticket", "metadata": role}
