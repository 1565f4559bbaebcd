"""A term, through the commands and real kernels. Each expected mark is worked out by hand."""

from support.classroom import RIGHT, WRONG, configured, notebook, run_in, write_files, zipped

SETTINGS = """
weights = {ch71-e1 = 4, ch72-e1 = 5}
[tool.bootcamp.deadlines]
timezone = "America/New_York"
percent_per_day = 10
percent_flat = 25
ch71 = 2025-03-08T17:00:00
"""
DOWNLOAD = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Lab ch71 (8),Twofold (9),Final Score
,,,,,,Manual Posting,,
    Points Possible,,,,,5.00,20.00,50.00,(read only)
"Abara, Ada",11,0011,aabara,A,4.50,{},{},90.00
"Berg, Bo",12,0012,bberg,A,,{},{},
"Cruz, Cé",13,0013,ccruz,A,EX,{},{},
"Dunn, Di",14,0014,ddunn,B,,{},{},
"Eze, Ed",15,0015,eeze,B,,{},{},
"Fox, Flo",16,0016,ffox,B,1.00,{},{},20.00
"Student, Test",99,,0a1b,A,,,,
"""
ON_TIME = {
    "abaraada_11_1_ch71.ipynb": notebook(RIGHT),
    "bergbo_12_2_ch71.ipynb": notebook(WRONG),
    "ezeed_15_3_ch71.ipynb": notebook(WRONG),
    "abaraada_11_4_ch72.ipynb": notebook(RIGHT, "ch72"),
    "bergbo_12_5_ch72.ipynb": notebook(WRONG, "ch72"),
}
LATE = {
    "abaraada_LATE_11_6_ch71-1.ipynb": notebook(RIGHT),
    # 17:30 on the next day, 23.5 hours on because the clocks went forward: a second day has begun.
    "bergbo_LATE_12_7_ch71-1.ipynb": notebook(RIGHT, submitted_at="2025-03-09T21:30:00Z"),
    "cruzcé_LATE_13_8_ch71.ipynb": notebook(RIGHT),
    "dunndi_LATE_14_9_ch71.ipynb": notebook(RIGHT, submitted_at="2025-03-11T12:00:00Z"),
    "guestgil_77_10_ch71.ipynb": notebook(RIGHT),
}


def test_from_a_canvas_zip_to_a_canvas_upload(course):
    def run(*arguments):
        done = run_in(course.root, *arguments)
        assert done.returncode == 0, done.stderr
        return done

    configured(course, SETTINGS)
    rules = course.root / "checks/ch72.py"
    correct = rules.read_text(encoding="utf-8")
    rules.write_text(correct.replace("2 * number", "number + 2 + 0"), encoding="utf-8")
    download = DOWNLOAD.format(*[""] * 12).encode()
    write_files(course.root, {"1.zip": zipped(ON_TIME), "2.zip": zipped(LATE), "c.csv": download})
    quickly = ("--no-sandbox", "--jobs=1")

    run("collect", "1.zip", "--roster=c.csv", *quickly)
    second = run("collect", "2.zip", *quickly).stdout
    assert "Fox, Flo: ch71 ch72" in second and "Unknown\n  guestgil: Nobody" in second
    run("extend", "Di Dunn", "71", "--until=2025-03-12", "--reason=Hospital")
    run("mark", "eeze", "71", "--score=3", "--reason=Appeal upheld", "--comment=Nearly there.")
    run("mark", "14", "72", "--score=2,5", "--reason=Oral exam")
    rules.write_text(correct, encoding="utf-8")
    assert "2 marks changed" in run("regrade", *quickly).stdout
    done = run("export", "--format=canvas", "--output=upload.csv")

    assert (course.root / "upload.csv").read_text(encoding="utf-8") == DOWNLOAD.format(
        *("20.00", "50.00"),  # a late try lowers nothing; right under the corrected rule
        *("16.00", "0.00"),  # two days cost 20%; wrong under the corrected rule
        *("15.00", ""),  # only Canvas's flag, which costs 25%
        *("20.00", "25.00"),  # within the extension; 2.5 of 5 with no hand-in
        *("15.00", ""),  # the override, 3 of 4
        *("", ""),
    )
    assert "ch71: guestgil has no row" in done.stderr
    assert all(reason in run("mark").stdout for reason in ("Hospital", "Appeal upheld"))
    rows = run("export").stdout
    assert "Nearly there." in rows and "Appeal" not in rows and "Hospital" not in rows
