import json
import random

import pytest

from pacsym.cli import run

THRESHOLDS = {"dimension": 1, "shattered": [0], "growth": [1, 2, 3, 4]}
KITE = {"parts": [[0, 3], [1, 2]], "point": ["3/4", "3/4"]}


@pytest.fixture
def on_file(tmp_path, capsys):
    def invoke(command, text, *flags, encoding="utf-8"):
        path = tmp_path / "data.csv"
        path.write_bytes(text.encode(encoding))
        code = run([command, str(path), *flags])
        return code, *capsys.readouterr()

    return invoke


@pytest.mark.parametrize(
    "text",
    [
        "0,0,0\n0,0,1\n0,1,1\n1,1,1",
        "\ufeffa,b,c\r\n0,0,0\r\n0,0,1\r\n\r\n0,1,1\r\n,,\r\n1,1,1\r\n0,0,1\r\n",
        "-1;-1;-1\n-1;-1;+1\n\N{MINUS SIGN}1;1;1\n1;1;1\n",
        "0,0;0,0;0,0\n0,0;0,0;1,0\n0,0;1,0;1,0\n1,0;1,0;1,0\n",
        "FAUX\tFAUX\tFAUX\nFAUX\tFAUX\tVRAI\nfalse\ttrue\ttrue\nTRUE\tTRUE\tTRUE\n",
        'Thresholds\n\n,"x; 1",x2,x3\nh1,0,0,0\nh2,0,0,1\nh3,0,1,1\nh4,1,1,1\n',
        "0,1,2\n0,0,0\n0,0,1\n0,1,1\n1,1,1\n",
        ",0,1,2\n0,0,0,0\n1,0,0,1\n2,0,1,1\n3,1,1,1\n",
        "h,1,2,3\nh1,0,0,0\nh2,0,0,1\nh3,0,1,1\nh4,1,1,1\n",
        '"a","b","c"\n"1",0,0,0\n"2",0,0,1\n"3",0,1,1\n"4",1,1,1\n',
        ",a,b,c\n0,0,0,0\n1,0,0,1\n2,0,1,1\n3,1,1,1\n",
        "sep=|\n|0|0|0|\n|0|0|1|\n|0|1|1\n|1|1|1||\n",
        '# three points\n"0", "0", "0"\n0, 0, 1\n0, 1, 1\n1.0, 1, 1\n',
    ],
)
def test_a_class_as_spreadsheets_save_it(on_file, text):
    code, out, _ = on_file("vc", text, "--json")
    assert code == 0
    assert json.loads(out).items() >= THRESHOLDS.items()


@pytest.mark.parametrize(
    "text",
    [
        "0,0\n1.5,0\n0,3/2\n2,2\n",
        "x;y\n0;0\n1,5;0\n;\n0;1,500\n2;2\n",
        'x,y\n0,0\n"1,5",0\n0,"1,5"\n2,2\n',
        "id,x,y\n1,0,0\n2,15E-1,0\n3,0,1.500\n4,2,2\n",
        ",0,1\n0,0,0\n1,1.5,0\n2,0,1.5\n3,2,2\n",
        "x,y,label\n0,0,1\n1.5,0,0\n0,1.5,0\n2,2,1\n",
        "A\t0\t0\nB\t1,5\t0\nC\t0\t1,500\nD\t2\t2\n",
    ],
)
def test_points_as_spreadsheets_save_them(on_file, text):
    code, out, _ = on_file("radon", text, "--json")
    assert code == 0
    assert json.loads(out).items() >= KITE.items()


@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        ("vc", "", "no rows"),
        ("vc", "a,b\n", "no rows"),
        ("vc", "0,1\n\n1,0,1\n", "row 3 has 3 cells, but row 1 has 2 cells"),
        ("vc", "0,1,1\n1,,0\n", "row 2, column 2: an empty cell"),
        ("vc", "0,1\n1,2\n", "row 2, column 2: '2' is not a label"),
        ("vc", "0,l\n1,0\n", "row 1, column 2: 'l'"),
        ("vc", "O,1\n1,0\n", "row 1, column 1: 'O'"),
        ("vc", "0,0\n-1,1\n", "row 2, column 1: '-1' is mixed with 0 (row 1)"),
        ("vc", "2,4,8\n0,1,1\n", "--header"),
        ("vc", "0,1,1\n0;1;1\n1,1,1\n", "row 2 has 1 cell, '0;1;1'"),
        ("vc", '0,1\n"1,0\n1,1\n', "row 2"),
        ("vc", ",".join("0" * 65), "the limit is 64"),
        pytest.param("vc", "0\n" * 100_002, "more than 100,000 rows", id="too many rows"),
        ("radon", "0,0\n1,0\n0,1\n", "needs 4 points"),
        ("radon", "1,5\n2,25\n7,5\n", "decimal commas"),
        ("radon", "x\n1,5\n2,25\n7,5\n8,1\n", "row 2, '1,5', may be one number or two"),
        ("radon", "nan,nan\n0,0\n1,0\n0,1\n", "row 1, column 1: 'nan'"),
        ("radon", "0;0\n1.234;0\n0;1\n1;1\n", "row 2, column 1: '1.234' may be"),
        ("radon", '0,0\n"1,234",0\n0,1\n1,1\n', "row 2, column 1: '1,234' may be"),
        ("radon", "0,0\n1/0,0\n", "'1/0' is not a number"),
        ("radon", "0,0\n1e999999999,0\n", "is not a number"),
        ("radon", "A,0\nB,1\nC,2\nTotal,3\n", "row 4 is named 'Total'"),
    ],
)
def test_bad_files_get_a_message_with_the_row(on_file, command, text, message):
    code, out, err = on_file(command, text)
    assert (code, out) == (2, "")
    assert "data.csv" in err and message in err


def test_a_numeric_header_needs_the_flag(on_file):
    _, out, _ = on_file("vc", "2,4,8\n0,0,0\n0,1,1\n", "--header", "--json")
    assert json.loads(out)["names"] == ["4"]


@pytest.mark.parametrize(
    ("command", "text", "doubt", "flags", "answer"),
    [
        ("vc", "h,0,1\nh1,0,0\nh2,1,0\nh3,1,1\n", "first row", "--header", {"dimension": 1}),
        ("vc", "0,1\n0,0\n1,0\n1,1\n", "first row", "--no-header", {"dimension": 2}),
        ("radon", "0,1\n0,0\n1.5,0\n0,1.5\n2,2\n", "first row", "--header", KITE),
        ("radon", "i,x,y\n1,0,0\n2,1.5,0\n3,0,1.5\n4,2,2\n", "first column", "--columns 2-3", KITE),
        ("radon", "k,x,y\n4,0,0\n9,1.5,0\n1,0,1.5\n2,2,2\n", "first column", "--columns 2-3", KITE),
        ("radon", "1,0,0\n2,1.5,0\n3,0,1.5\n4,2,2\n", "first column", "--columns 2-3", KITE),
        ("radon", "x,y,i\n0,0,1e0\n1.5,0,2e0\n0,1.5,3e0\n2,2,4e0\n", "column 3", "--columns 1-2", KITE),
        ("radon", "x,y,c\n0,0,1\n1.5,0,0\n0,1.5,0\n2,2,1\n", "column 3", "--columns 1-2", KITE),
    ],
)
def test_the_flag_named_settles_an_ambiguous_table(on_file, command, text, doubt, flags, answer):
    code, out, err = on_file(command, text)
    assert (code, out) == (2, "") and doubt in err and "ambiguous" in err and flags in err
    assert json.loads(on_file(command, text, *flags.split(), "--json")[1]).items() >= answer.items()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_read_only_if_it_is_named(on_file, encoding):
    text = "été\thiver\r\n0\t0\r\n1\t0\r\n"
    code, _, err = on_file("vc", text, encoding=encoding)
    assert code == 2 and "--encoding" in err
    _, out, _ = on_file("vc", text, "--encoding", encoding, "--json", encoding=encoding)
    assert json.loads(out)["names"] == ["été"]


def test_one_column_of_decimal_commas(on_file):
    assert json.loads(on_file("radon", "1,5;\n2,25;\n7,5;\n", "--json")[1])["point"] == ["9/4"]


def test_a_search_past_the_limit_is_refused_and_the_dimension_alone_is_not(on_file):
    rng = random.Random(0)
    text = "\n".join(",".join(rng.choices("01", weights=(20, 1), k=64)) for _ in range(30))
    code, _, err = on_file("vc", text)
    assert code == 2 and "--no-growth" in err
    assert "VC dimension: 2" in on_file("vc", text, "--no-growth")[1]
