"""Reading: each expected table is written out here, or comes from the outside data's own list."""

import csv
import io
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmlearn import read_table
from kmlearn.tables import open_table, sources


def columns(content, **options):
    table = open_table(content.encode() if isinstance(content, str) else content, **options).table
    return table.astype(object).where(table.notna(), None).to_dict("list")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


CLEAN = {"name": ["Ann", "Bo", "Cy"], "x": [1.5, -2, 1200.25], "y": [3, 4, 9]}
SPELLINGS = {
    "commas": "name,x,y\nAnn,1.5,3\nBo,-2,4\nCy,1200.25,9",
    "Windows": "\ufeffname,x,y\r\nAnn,1.5,3\r\nBo,-2,4\r\nCy,1200.25,9\r\n",
    "old Mac": "name,x,y\rAnn,1.5,3\rBo,-2,4\rCy,1200.25,9\r",
    "decimal commas": "name;x;y\nAnn;1,5;3\nBo;-2;4\nCy;1.200,25;9\n",
    "quoted decimal commas": 'name,x,y\nAnn,"1,5",3\nBo,-2,4\nCy,"1200,25",9\n',
    "thousands": 'name,x,y\nAnn,1.5,3\nBo,-2,4\nCy,"1,200.25",9\n',
    "French": "\ufeffname\tx\ty\nAnn\t1,5\t3\nBo\t−2\t4\nCy\t1\u202f200,25\t9\n",
    "accounts": 'name,x,y\nAnn,$1.50,3\nBo,($2.00),4\nCy,"$1,200.25",9\n',
    "aligned": " name     x  y\n Ann    1.5  3\n Bo      -2  4\n Cy 1200.25\t9 \n",
    "doubled tabs": "name\tx\ty\nAnn\t1.5\t3\nBo\t\t-2\t4\nCy\t1200.25\t9\n",
    "padded bars": "name | x | y\nAnn | 1.5 | 3\nBo | -2 | 4\nCy | 1200.25 | 9\n",
    "Excel's hint": "sep=;\nname;x;y\nAnn;1.5;3\nBo;-2;4\nCy;1200.25;9\n",
    "full width": "name，x，y\nAnn，１．５，３\nBo，－２，4\nCy，1200.25，９\n",
    "titles": "Survey, 2024\nby us\n\nname,x,y\nAnn,1.5,3\nBo,-2,4\nCy,1200.25,9\n",
    "padded title": "Survey,2024,\n,,\nname,x,y\nAnn,1.5,3\n,,\nBo,-2,4\nCy,1200.25,9\n,,\n",
    "footer": "name,x,y\nAnn,1.5,3\nBo,-2,4\nCy,1200.25,9\n合计,1199.75,16\n\nSource: us\n",
    "comments": "# ours\nname,x,y\nAnn,1.5,3\n# more, below\nBo,-2,4\n\nCy,1200.25,9\n",
    "trailing separators": "name,x,y,\nAnn,1.5,3,\nBo,-2,4\nCy,1200.25,9,\n",
    "ARFF": "% c\n@RELATION r\n@attribute name string\n@attribute 'x' real\n"
    "@attribute y integer\n@data\n'Ann',1.5,3\n% c\nBo,-2,4\nCy,1200.25,9\n",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_table(spelling):
    assert columns(SPELLINGS[spelling]) == CLEAN


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("\ufeff1.5,2\r\n3,4\r\n", [[1.5, 2], [3, 4]]),
        ("4\n5\n6\n", [[4], [5], [6]]),
        ("4,5,6\n", [[4, 5, 6]]),
        ("1 2\n\n3 4\n", [[1, 2], [3, 4]]),
        ("1,5 2,5\n3,5 4\n", [[1.5, 2.5], [3.5, 4]]),
        ("1,5;2,5\n3,5;4\n", [[1.5, 2.5], [3.5, 4]]),
        ("2 2 0\n1 2\n3 4\n", [[1, 2], [3, 4]]),
        ("2020 1\n2021 5\n2022 3\n", [[2020, 1], [2021, 5], [2022, 3]]),
    ],
)
def test_a_first_row_of_numbers_is_data(text, rows):
    assert open_table(text.encode()).table.to_numpy().tolist() == rows


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,x\n007,1\n010,2\n", {"id": ["007", "010"], "x": [1, 2]}),
        ("id,x\n123456789012345678,1\n,2\n", {"id": ["123456789012345678", None], "x": [1, 2]}),
        ("land,x\nNA,1\nUS,NA\n", {"land": ["NA", "US"], "x": [1, None]}),
        ("a,b\n1,2\nabc,3\n4,?\n", {"a": ["1", "abc", "4"], "b": [2, 3, None]}),
        ("x,x,x (2)\n1,2,3\n", {"x": [1], "x (3)": [2], "x (2)": [3]}),
        ('n,x\n"a\n#b",1\n"c,\nd",2\n', {"n": ["a\n#b", "c,\nd"], "x": [1, 2]}),
        ("c,x\n#ff0000,1\n#00ff00,2\n", {"c": ["#ff0000", "#00ff00"], "x": [1, 2]}),
        ("n,x\nAl,\nBo,1\nCy,\n", {"n": ["Al", "Bo", "Cy"], "x": [None, 1, None]}),
        ("a,b\n?,?\n1,2\n", {"a": [None, 1], "b": [None, 2]}),
        ("a,b\n,1\n,2\n", {"a": [None, None], "b": [1, 2]}),
        ("# x y\n1 2\n3 4\n", {"x": [1, 3], "y": [2, 4]}),
        ("x y\na 1 2\nb 3 4\n", {"column 1": ["a", "b"], "x": [1, 3], "y": [2, 4]}),
        ("a,b\ncm,kg\n1,2\n3,4\n", {"a cm": [1, 3], "b kg": [2, 4]}),
        ("n,2000,2015\nA,1,2\nB,3,4\n", {"n": ["A", "B"], "2000": [1, 3], "2015": [2, 4]}),
        ("a;b\n1.234;2,5\n", {"a": [1234], "b": [2.5]}),
        ('a,b\n"1,234",2.5\n', {"a": [1234], "b": [2.5]}),
        ("a,b\n$1,1\n€2,2\n", {"a": ["$1", "€2"], "b": [1, 2]}),
    ],
)
def test_nothing_is_lost_or_retyped(text, expected):
    assert columns(text) == expected


@pytest.mark.parametrize(
    ("late", "last"), [("007", "007"), ("oops", "oops"), ("9" * 18, "9" * 18), ("１２", 12)]
)
def test_a_surprise_below_the_first_rows_is_seen(late, last):
    table = columns("a,b\n" + "5,1.5\n" * 1000 + f"{late},2\n")
    assert (len(table["a"]), table["a"][-1]) == (1001, last)


@pytest.mark.parametrize(
    ("text", "message", "options", "expected"),
    [
        ('a,b\n"1,234",2\n', "'1,234'.*--decimal", {"decimal": "."}, {"a": [1234], "b": [2]}),
        ("a;b\n1.234;2\n", "'1.234'.*decimal=", {"decimal": "."}, {"a": [1.234], "b": [2]}),
        ("a;b\n1.234;2\n", "'1.234'.*decimal=", {"decimal": ","}, {"a": [1234], "b": [2]}),
        ("x\n1,5\n2,5\n", "Line 1.*--sep", {"sep": ";"}, {"x": [1.5, 2.5]}),
        ("7,b\n1,3\n4,5\n", "Line 1.*--no-header", {"header": True}, {"7": [1, 4], "b": [3, 5]}),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(text, message, options, expected):
    with pytest.raises(ValueError, match=message):
        columns(text)
    assert columns(text, **options) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("a,b\n", "header and no rows"),
        ("a,b\n" + "1,2\n" * 500 + "3,4,5\n", "Line 502 has 3 values"),
        ("title\n\n1 2 3\n4 5\n6 7 8\n", "Line 4 has 2 values"),
        ('a,b\n1,"2\n3,4\n', "Line 2 opens a quote"),
        (b"\x89PNG\r\n\x1a\n\0\0\xff\xfe", "not look like a text table"),
        (b"PK\x03\x04cut", "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        ("@relation r\n@attribute a real\n@data\n{0 1}\n", "sparse ARFF"),
    ],
    ids=range(9),
)
def test_bad_files_are_refused_by_cause(content, message):
    with pytest.raises(ValueError, match=message):
        columns(content)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Survey\na,b\n1,2.5\n3,4\n", "line 1, a title: 'Survey'"),
        ("n,x\nA,1\nB,2\nTotal,3\n", "'Total 3'.*keep_footer"),
        ("a,b\n1,2\n3\n4,5\n", "end early, first on line 3"),
        ("a,b\n1,2\nabc,3\n4,5\n", "'a' is kept as text: row 2 holds 'abc'.*na_values"),
        ("a,b\n1%,2\n", "without its '%'"),
    ],
)
def test_read_table_warns_of_what_it_leaves_out(text, message, tmp_path):
    (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
    with pytest.warns(UserWarning, match=message):
        read_table(path)


def test_options_overrule_the_guesses():
    text = "junk,1\nn,x\nA,1\nB,-999\nTotal,3\n"
    table = columns(text, skiprows=1, keep_footer=True, na_values=["-999"])
    assert table == {"n": ["A", "B", "Total"], "x": [1, None, 3]}
    assert columns("a b\nc d\n", header=False) == {"column 1": ["a", "c"], "column 2": ["b", "d"]}
    assert list(columns("身高,體重\n1,2\n".encode("big5"), encoding="big5")) == ["身高", "體重"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["姓名", "年龄", "收入"]),
        ("gbk", ["密度", "含糖率", "x"]),
        ("utf-8", ["姓名", "Größe", "x"]),
        ("utf-16", ["姓名", "年龄", "收入"]),
        ("cp1252", ["Größe", "Höhe", "año"]),
    ],
)
def test_encodings(encoding, names):
    assert list(columns((",".join(names) + "\n1,2.5,3" * 30).encode(encoding))) == names


def test_short_utf8_with_only_symbols_and_no_byte_order_mark():
    assert columns(SPELLINGS["French"].removeprefix("\ufeff")) == CLEAN


def test_a_guessed_encoding_is_told():
    assert "Read as gb18030" in open_table("身高,体重\n1,2\n".encode("gbk")).notes[0]


def test_a_workbook_is_read_from_the_sheet_with_the_table():
    rows = [["Survey"], [], [None, "id", "x", "day"], [None, "007", 1.234, datetime(2024, 1, 2)]]
    content = workbook(cover=[["Read me"]], data=[*rows, [None, "008", 2]], more=[["z"], [5]])
    assert columns(content) == {"id": ["007", "008"], "x": [1.234, 2], "day": ["2024-01-02", None]}
    assert "not ['cover', 'more']" in open_table(content).notes[0]
    assert columns(content, sheet="more") == columns(content, sheet=3) == {"z": [5]}
    with pytest.raises(ValueError, match="no sheet 'x'.*'cover', 'data', 'more'"):
        columns(content, sheet="x")


def test_a_decimal_mark_in_a_workbook_is_about_its_text_and_not_its_true_numbers():
    content = workbook(data=[["a", "b", "c"], ["39,1", "3.750", 1.234], [46.5, "4.200", 2.125]])
    with pytest.raises(ValueError, match="both '39,1' and '3.750' as text.*decimal="):
        columns(content)
    expected = {"a": [39.1, 46.5], "b": [3750, 4200], "c": [1.234, 2.125]}
    assert columns(content, decimal=",") == expected
    content = workbook(data=[["a", "c"], ["39,1", 1.234], ["46,5", 2.125]])
    assert columns(content) == {"a": [39.1, 46.5], "c": [1.234, 2.125]}


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_LINES", "MAX_CELLS"])
def test_limits(limit, monkeypatch, tmp_path):
    monkeypatch.setattr(sources, limit, 10)
    (path := tmp_path / "table.csv").write_bytes(b"1,2\n" * 11)
    with pytest.raises(ValueError, match="the limit is 10"):
        read_table(path)


def test_too_many_columns_and_a_workbook_that_unpacks_hugely(monkeypatch):
    with pytest.raises(ValueError, match="20,001 columns"):
        columns("1," * 20_000 + "1")
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 100_000)
    monkeypatch.setattr(sources, "MAX_BYTES", 10_000)
    with pytest.raises(ValueError, match="100,000 bytes when unpacked"):
        columns(content.getvalue())


@given(
    st.lists(
        st.tuples(
            st.text('ab ,;"\n中', max_size=6).map(lambda text: f"p{text}q"),
            st.floats(allow_nan=False, allow_infinity=False, min_value=-1e14, max_value=1e14),
            st.integers(-(10**9), 10**9),
        ),
        min_size=1,
    ),
    st.sampled_from(",;\t|"),
)
def test_what_the_csv_module_writes_is_read_back(rows, sep):
    text = io.StringIO()
    csv.writer(text, delimiter=sep).writerows([("name", "x", "y"), *rows])
    table = open_table(text.getvalue().encode("utf-8-sig"), decimal=".").table
    assert list(table.itertuples(index=False, name=None)) == rows


def test_real_files(reference):
    expected = pd.read_csv(reference / "wild" / "expected.tsv", sep="\t")
    assert len(expected)
    for row in expected.itertuples():
        numbers = open_table(reference / "wild" / row.file).table.select_dtypes("number")
        assert numbers.shape == (row.rows, row.numeric_columns), row.file
        assert numbers.isna().to_numpy().sum() == row.missing_cells, row.file
        assert numbers.sum().sum() == pytest.approx(row.sum, rel=1e-5), row.file
