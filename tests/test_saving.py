from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from kmlearn.tables import open_table, save_table

TYPED = """编号,=name,x,long,cluster
007,=1+1,1.50,123456789012345678,a
008,@张三,?,123456789012345679,b
009,-x,-2,,c
Total,,-0.5,,
"""
LABELS = pd.Series([1, None, 0], dtype="Int64")


def test_csv_keeps_cells_as_typed_and_formulas_as_text(tmp_path):
    save_table(open_table(TYPED.encode()), tmp_path / "out.csv", LABELS)
    assert (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines() == [
        "\ufeff编号,'=name,x,long,cluster,cluster (2)",
        "007,'=1+1,1.50,123456789012345678,a,1",
        "008,'@张三,?,123456789012345679,b,",
        "009,'-x,-2,,c,0",
        "Total,,-0.5,,,",
    ]


def test_xlsx_keeps_numbers_as_numbers_and_text_as_text(tmp_path):
    save_table(open_table(TYPED.encode()), tmp_path / "out.xlsx", LABELS)
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert list(sheet.values) == [
        ("编号", "=name", "x", "long", "cluster", "cluster (2)"),
        ("007", "=1+1", 1.5, "123456789012345678", "a", 1),
        ("008", "@张三", "?", "123456789012345679", "b", None),
        ("009", "-x", -2, None, "c", 0),
        ("Total", None, -0.5, None, None, None),
    ]
    assert {sheet["B1"].data_type, sheet["B2"].data_type} == {"s"}
    assert sheet["C2"].number_format == "0.00"


def test_decimal_commas_and_repeated_names_survive(tmp_path):
    save_table(open_table(b"x;x\n-1,50;2\n3;4,0\n5;6\n"), tmp_path / "out.csv", LABELS)
    saved = (tmp_path / "out.csv").read_text(encoding="utf-8-sig")
    assert saved == "x;x;cluster\n-1,50;2;1\n3;4,0;\n5;6;0\n"


def test_a_workbook_keeps_its_dates_and_truth_values(tmp_path):
    rows = [
        ("day", "ok", "x"),
        (datetime(2024, 1, 2), True, 0.1),
        (datetime(2024, 1, 3, 9), False, 2),
    ]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    save_table(open_table(tmp_path / "in.xlsx"), tmp_path / "out.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values) == rows


def test_a_data_frame_can_be_saved(tmp_path):
    table = pd.DataFrame({"a": ["=x", None], "b": [-1.5, None], "c": [10**17 + 1, 2]})
    save_table(table, tmp_path / "out.xlsx")
    save_table(table, tmp_path / "out.tsv")
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert rows[1:] == [("=x", -1.5, "100000000000000001"), (None, None, 2)]
    lines = (tmp_path / "out.tsv").read_text(encoding="utf-8").splitlines()
    assert lines[1:] == ["'=x\t-1.5\t100000000000000001", "\t\t2"]


def test_a_file_is_replaced_only_when_asked_and_only_by_a_whole_one(tmp_path):
    (path := tmp_path / "out.xlsx").write_bytes(b"my work")
    with pytest.raises(FileExistsError, match="--overwrite"):
        save_table(pd.DataFrame({"a": [1]}), path)
    with pytest.raises(ValueError, match="Excel cannot hold"):
        save_table(pd.DataFrame({"a": ["fine", "bell\a"]}), path, overwrite=True)
    assert path.read_bytes() == b"my work"
    assert list(tmp_path.iterdir()) == [path]
    save_table(pd.DataFrame({"a": [1]}), path, overwrite=True)
    assert list(openpyxl.load_workbook(path).active.values) == [("a",), (1,)]
