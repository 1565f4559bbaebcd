from support.mishaps import right_answer

from graders import check, hint, review


def shown(capsys, source):
    exec(source, {"check": check, "hint": hint, "review": review})
    return capsys.readouterr().out


def test_check_shows_a_verdict_and_returns_nothing(capsys):
    assert check("CH09-e2", 5) is None
    assert "not a function" in capsys.readouterr().out


def test_a_wrong_name_lists_the_exercises(capsys):
    assert "ch09-e1, ch09-e2" in shown(capsys, "check('ch09-e9', 1)")


def test_hints_come_one_at_a_time(capsys):
    assert shown(capsys, "hint('ch09-e3')") != shown(capsys, "hint('ch09-e3')")


def test_review_finds_unchecked_answers_and_notices_rewritten_ones(capsys):
    assert "ch09: 1/2" in shown(capsys, right_answer() + "\nreview('ch09')")
    rewritten = "\ncheck('ch09-e2', redact)\ndef redact(e): return e\nreview('ch09')"
    assert "ch09: 0/2" in shown(capsys, right_answer() + rewritten)
