import json

import pytest

from hoptrail.core.errors import InputError
from hoptrail.index.formats.file import File
from hoptrail.index.formats.notebooks import MAX_OUTPUT_CHARS, read_notebook

FILE = File("sales.ipynb", "/sales.ipynb", "sales.ipynb", named=True)
PICTURE = "iVBORw0KGgo+/" * 40


def markdown(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source.splitlines(keepends=True)}


def code(source, *outputs, **metadata):
    return {"cell_type": "code", "metadata": metadata, "source": source, "outputs": outputs}


def printed(text):
    return {"output_type": "stream", "name": "stdout", "text": text}


def displayed(forms):
    return {"output_type": "display_data", "data": forms}


def notebook(*cells):
    (only,) = read_notebook(json.dumps({"nbformat": 4, "cells": cells}).encode(), FILE)
    return only


def text_of(document):
    return " ".join(" ".join(passage.text.split()) for passage in document.passages())


def test_code_and_its_output_stay_with_the_sentence_before():
    filler = "Sales are counted each month. " * 40
    found = notebook(
        markdown(f"# Sales\n\n## Totals\n\n{filler}\n\n{filler[:300]}This adds them up:"),
        code("print(total)", printed("10%\r"), printed(["\x1b[32m42\x1b[0m\n"])),
    )
    last = [*found.passages()][-1]
    assert (last.title, last.section) == ("Sales", "Totals")
    assert " ".join(last.text.split()).endswith("This adds them up: print(total) Output: 42")


def test_a_data_frame_is_a_table():
    frame = (
        "<style scoped>.dataframe th {}</style><table class='dataframe'><thead><tr><th></th><th>City</th>"
        "<th>Pay</th></tr></thead><tbody><tr><th>0</th><td>Oslo</td><td>5</td></tr>"
        "<tr><th>1</th><td>Rome</td><td>6</td></tr></tbody></table>"
    )
    _, oslo, rome = notebook(
        code("frame", displayed({"text/html": frame, "text/plain": "0 Oslo 5"}))
    ).passages()
    assert oslo.text.endswith("City: Oslo; Pay: 5")
    assert rome.text.endswith("City: Rome; Pay: 6")


def test_a_pivot_tables_names_join_its_headers_and_its_gap_is_no_row():
    frame = (
        "<table class='dataframe'><thead><tr><th>Year</th><th>2023</th><th>2024</th></tr>"
        "<tr><th>City</th><th></th><th></th></tr></thead><tbody><tr><th>Oslo</th><td>5</td><td>6</td></tr>"
        "<tr><th>...</th><td>...</td><td>...</td></tr><tr><th>Rome</th><td>7</td><td>8</td></tr></table>"
    )
    found = notebook(code("", displayed({"text/html": frame})))
    assert text_of(found) == "City: Oslo; Year 2023: 5; Year 2024: 6 City: Rome; Year 2023: 7; Year 2024: 8"
    assert found.left_out == (("shortened output", 1),)


def test_pictures_and_widgets_are_reported_and_give_no_text():
    found = notebook(
        code(
            "plot()",
            displayed({"text/plain": "[<matplotlib.lines.Line2D at 0x7f>]"}),
            displayed({"image/png": PICTURE, "text/plain": "<Figure size 640x480 with 1 Axes>"}),
            displayed({"application/vnd.jupyter.widget-view+json": {}, "text/plain": "IntSlider(value=0)"}),
        )
    )
    assert text_of(found) == "plot()"
    assert dict(found.left_out) == {"picture": 1, "interactive output": 1}


def test_base64_never_gets_into_a_passage():
    found = notebook(markdown(f"![map](data:image/svg+xml;base64,{PICTURE})"), code(f"a = '{PICTURE}'"))
    assert "iVBOR" not in text_of(found)


def test_an_error_is_read_without_its_traceback():
    error = {"output_type": "error", "ename": "KeyError", "evalue": "'pay'", "traceback": ["line 1"]}
    assert text_of(notebook(code("row['pay']", error))) == "row['pay'] Output: KeyError: 'pay'"


def test_a_long_output_keeps_its_start_and_end_and_is_reported():
    found = notebook(code("fit()", printed([f"step {n}\n" for n in range(10_000)])))
    text = text_of(found)
    assert text.startswith("fit() Output: step 0 step 1") and text.endswith("step 9999")
    assert len(text) < MAX_OUTPUT_CHARS + 100
    assert found.left_out == (("shortened output", 1),)


@pytest.mark.parametrize(
    ("metadata", "shown"),
    [
        ({"tags": ["remove-cell"]}, ""),
        ({"tags": ["hide_input"]}, "Output: 42"),
        ({"tags": ["remove-stdout"]}, "total"),
        ({"jupyter": {"source_hidden": True}}, "Output: 42"),
        ({"jupyter": {"outputs_hidden": True}}, "total"),
    ],
)
def test_what_is_marked_hidden_is_left_out_and_reported(metadata, shown):
    found = notebook(code("total", printed("42"), **metadata))
    assert text_of(found) == shown
    assert [kind.split()[0] for kind, _ in found.left_out] == ["hidden"]


@pytest.mark.parametrize(("data", "cause"), [(b'{"worksheets": []}', "older"), (b"[1]", "not a notebook")])
def test_an_old_notebook_or_other_json_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        read_notebook(data, FILE)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_way_a_file_is_saved_changes_nothing(encoding):
    saved = json.dumps({"cells": [markdown("Zoë pays\r\n5 €.")]}, ensure_ascii=False, indent=1)
    data = saved.replace("\n", "\r\n").encode(encoding)
    assert read_notebook(data, FILE) == [notebook(markdown("Zoë pays\n5 €."))]
