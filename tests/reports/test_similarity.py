import random
import re
from dataclasses import replace

import pytest
from support.classroom import edits_in, of_cells

from graders.course.notebooks import Cell, read_notebook
from graders.marks.pictures.code import LONGEST_ANSWER, MOST_OWN_CELLS, OTHER_CELLS, AnswerFinder
from graders.reports import similarity
from graders.reports.fingerprints import TOKENS_IN_A_FINGERPRINT, _tokens, fingerprints, highlighted
from graders.reports.similarity import similar_groups

ORIGINAL = '''\
def gaps(events):
    """Which numbers are missing?"""
    seen = sorted({event["seq"] for event in events if event.get("kind") != "note"})
    missing, expected = [], 1
    for number in seen:  # in order
        while expected < number:
            missing.append(expected)
            expected += 1
        expected = max(expected, number + 1)
    if not any(event["kind"] == "decision" for event in events):
        missing.append(expected)
    print(f"{len(missing)} missing of {expected}")
    return missing
'''
ANOTHER_WAY = """\
def gaps(events):
    numbers = [event["seq"] for event in events]
    finished = "decision" in [event["kind"] for event in events]
    last = max(numbers, default=0) + (0 if finished else 1)
    return sorted(set(range(1, last + 1)).difference(numbers))
"""


def disguised(source):
    for old, new in {"events": "log", "event": "e", "missing": "id", "expected": "größe"}.items():
        source = re.sub(rf"\b{old}\b(?! of)", new, source)
    source = re.sub(r'""".*"""', "'''Mine.'''", source).replace("in order", "it's my own")
    source = source.replace("max(größe, number + 1)", "max(\n  größe,\n  number+1,\n)")
    return "import os\n" + source.replace('"', "'").replace("    ", "\t")


def own_work(seed, lines=6):
    draw = random.Random(seed)
    keys = (draw.sample(range(10**6), 3) for _ in range(lines))
    return "\n".join("total = rows[{}].get({}) + len(rows) * {}".format(*three) for three in keys)


def groups_among(answers, others=20, starter=""):
    crowd = {f"other-{n}": own_work(n) for n in range(others)}
    found = similar_groups(crowd | answers, frozenset(fingerprints(starter)))
    return [set(group.students) for group in found]


def test_names_comments_quotes_and_layout_make_no_difference():
    assert fingerprints(disguised(ORIGINAL)) == fingerprints(ORIGINAL) != fingerprints(ANOTHER_WAY)


@pytest.mark.parametrize("seed", range(30))
def test_a_disguised_copy_with_three_lines_changed_is_found_and_another_way_is_not(seed):
    draw, lines = random.Random(seed), disguised(ORIGINAL).splitlines()
    for place in draw.sample(range(len(lines)), 3):
        lines[place] = draw.choice(["", "pass", lines[place] + "\nprint(1)", "x = y or 7"])
    answers = {"a": ORIGINAL, "b": ANOTHER_WAY, "c": "\n".join(lines)}
    assert groups_among(answers) == [{"a", "c"}]


def test_a_class_with_no_answers_or_empty_ones_has_no_groups():
    assert groups_among({}, others=0) == groups_among({"a": "", "b": "#"}, others=0) == []


def test_padding_does_not_hide_a_copy():
    assert groups_among({"a": ORIGINAL, "b": own_work(-99, 60) + "\n" + ORIGINAL}) == [{"a", "b"}]


def test_starter_code_is_ignored_even_when_renamed():
    answers = {"a": disguised(ORIGINAL), "b": disguised(ORIGINAL)}
    assert groups_among(answers) == [{"a", "b"}]
    assert groups_among(answers, starter=ORIGINAL) == []


@pytest.mark.parametrize("half", [4, 6, 15, 150])
def test_what_half_of_the_class_shares_is_ignored(half):
    assert groups_among({f"same-{n}": ORIGINAL for n in range(half)}, others=half) == []


@pytest.mark.parametrize(("copies", "others"), [(2, 0), (2, 1), (2, 2), (3, 1), (3, 3)])
def test_a_copy_is_found_when_few_have_answered(copies, others):
    same = {f"same-{n}": ORIGINAL for n in range(copies)}
    assert groups_among(same, others=others) == [set(same)]


def test_a_copy_is_found_underneath_what_everyone_shares():
    answers = {str(n): ORIGINAL + own_work(100 + max(n, 1)) for n in range(30)}
    assert groups_among(answers, others=0) == [{"0", "1"}]


def test_a_tiny_answer_is_never_similar():
    tiny = 'def test(run):\n    assert not (run["sources"] and run["refused"]), "it refused"'
    assert groups_among({"a": tiny, "b": tiny}) == []


def test_a_ring_is_one_group():
    ring = {f"ring-{n}": f"{ORIGINAL}\nprint({n})" for n in range(25)}
    assert groups_among(ring, others=275) == [set(ring)]


@pytest.mark.parametrize("size", [100, 1600])
def test_the_work_for_each_answer_does_not_grow_with_the_class(size):
    reads = []

    class Counted(list):
        def __getitem__(self, index):
            reads.append(index)
            return super().__getitem__(index)

    draw = random.Random(0)
    alike = Counted(draw.sample(range(200), 40) for _ in range(size))
    list(similarity._close_pairs(list(map(str, range(size))), alike))
    assert size <= len(reads) <= 2 * similarity.CANDIDATES * size


def test_only_shared_code_is_highlighted():
    pieces = list(highlighted(ANOTHER_WAY + ORIGINAL, set(fingerprints(ORIGINAL))))
    marked = "".join(text for text, shared in pieces if shared)
    assert "while expected < number" in marked
    assert "difference" not in marked


@pytest.mark.parametrize(
    "piece", ["(", '"', "'''\\", "a", " ", "#", 'f"{', "\\", "\0", "import", "."]
)
def test_hostile_source_is_read_whole(piece):
    # Several times what is ever read: a pattern that backtracked would not finish.
    source = piece * (4 * LONGEST_ANSWER // len(piece))
    assert "".join(text for text, _ in highlighted(source, set(fingerprints(source)))) == source


def test_any_text_survives_highlighting():
    draw = random.Random(0)
    for _ in range(300):
        source = "".join(draw.choices([*"\"'\\#\n\r (){}.fé1=\0\u202e", '"""', "import "], k=80))
        shared = set(fingerprints(source)[::7])
        assert "".join(text for text, _ in highlighted(source, shared)) == source


def test_an_answer_is_found_without_cell_ids_along_with_its_helper(course):
    cells = [
        'check("ch71-e1", double)',
        "two = 2",
        "def double(n):\n  return (two * n",
        "after = 1",
    ]
    answers = AnswerFinder(course.chapter("ch71")).answers(edits_in(of_cells(*cells)))
    assert answers == {"ch71-e1": f"{cells[1]}\n\n{cells[2]}"}


@pytest.mark.parametrize(
    "cells",
    [
        ["def double(n):\n  return mine(n)", "def mine(n):\n  return n * TWO", "TWO = 2"],
        ["def double(n):\n  pass", "def double(n):\n  return n * 2"],
        ["def mine(n):\n  return n * 2", 'check("ch71-e1", mine)'],
    ],
)
def test_a_solution_below_the_answers_cell_is_part_of_the_answer(course, cells):
    finder, edits = AnswerFinder(course.chapter("ch71")), edits_in(of_cells(*cells, "print(1)"))
    solution = "\n\n".join(cell for cell in cells if not cell.startswith("check"))
    assert finder.answers(edits) == {"ch71-e1": solution}
    assert finder.answers(edits, whole=True)[OTHER_CELLS].endswith("print(1)")


def test_a_solution_typed_into_one_of_the_lessons_cells_is_found(course):
    last = read_notebook(course.chapter("ch71").starter, course.settings.limits).cells[-1]
    typed = replace(last, source=f"double = lambda n: n * 2\n{last.source}")
    assert AnswerFinder(course.chapter("ch71")).answers([typed]) == {"ch71-e1": typed.source}


def test_only_so_much_of_a_huge_notebook_is_read(course):
    cells = ["double = 1" + " + 1" * LONGEST_ANSWER, *["x"] * MOST_OWN_CELLS, "double = 2"]
    answers = AnswerFinder(course.chapter("ch71")).answers(edits_in(of_cells(*cells)))
    assert answers == {"ch71-e1": cells[0][:LONGEST_ANSWER].strip()}


def test_prose_is_no_answer(course):
    cells = [Cell(1, "markdown", "double = 1", ""), Cell(2, "code", "double = 2", "")]
    assert AnswerFinder(course.chapter("ch71")).answers(cells) == {"ch71-e1": "double = 2"}


def test_reading_by_lines_gives_the_tokens_of_reading_the_whole():
    draw, pieces = random.Random(0), [*"\"'\\#\n\n\r (.f$=", '"""', "'''", "import "]
    for _ in range(2000):
        source = "".join(draw.choices(pieces, k=60))
        tokens = _tokens(source)
        runs = [tokens[n - TOKENS_IN_A_FINGERPRINT : n] for n in range(len(tokens) + 1)]
        assert fingerprints(source) == list(map(hash, runs[TOKENS_IN_A_FINGERPRINT:]))
