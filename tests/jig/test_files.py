import csv
import io
import tomllib
from pathlib import Path

import pytest

from tablekeeper.app.settings_file import read_section
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Translator
from tablekeeper.jig import report, store
from tablekeeper.jig.limits import Limits, read_limits
from tablekeeper.jig.settings import JigSettings

CALIBRATION = Path(__file__).parents[2] / "calibration"


@pytest.fixture
def example():
    return store.load_run(CALIBRATION / "jig-example")


def test_the_limits_file_spells_out_the_defaults():
    assert tomllib.loads((CALIBRATION / "jig-limits.toml").read_text()) == Limits().model_dump()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_limits_however_saved(tmp_path, encoding):
    path = tmp_path / "limits.toml"
    path.write_bytes("# きびしめ\r\nread_rate_at_least\u3000= ０.９\r\n".encode(encoding))
    assert read_limits(path) == Limits(read_rate_at_least=0.9)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("read_rate_at_least = 80", "0.95 or less"),
        ("rate = 1", "not a known name"),
        ("\nlot_size =", "line 2"),
    ],
)
def test_bad_limits_name_the_cause(tmp_path, text, cause):
    path = tmp_path / "limits.toml"
    path.write_text(text)
    with pytest.raises(InputError, match=cause):
        read_limits(path)


def test_a_partial_reference_uid_is_refused(home):
    home.mkdir()
    (home / "settings.toml").write_text('[jig]\nreference_uid = "88:04:7D:B1"')
    with pytest.raises(InputError, match=r"jig\.reference_uid.*partial"):
        read_section("jig", JigSettings)


def test_the_example_report_is_what_its_run_gives(example, tmp_path):
    store.save_report(tmp_path, example, Translator("en"))
    for name in ("run.json", "measurements.csv", "report.html"):
        assert (tmp_path / name).read_text("utf-8") == (CALIBRATION / "jig-example" / name).read_text("utf-8")


@pytest.mark.parametrize(("language", "word"), [("en", "Simulated run"), ("ja", "シミュレーションです")])
def test_only_a_simulated_report_says_so(example, language, word):
    assert word in report.as_html(example, Translator(language))
    assert word not in report.as_html(example.model_copy(update={"simulated": False}), Translator(language))


def test_the_report_plots_every_tag_and_lists_those_to_replace(example):
    page = report.as_html(example, Translator("en"))
    to_replace = page.partition('id="replace"')[2].partition("</table>")[0]
    assert [tag.uid in to_replace for tag in example.tags] == [tag.outcome == "fail" for tag in example.tags]
    assert page.count('class="mark pass"') + page.count('class="mark fail"') == len(example.tags)


def test_a_cards_name_stays_text(example):
    name = "=1+1<script>"
    run = example.model_copy(update={"tags": (example.tags[0].model_copy(update={"card": name}),)})
    assert "<script>" not in report.as_html(run, Translator("en"))
    assert list(csv.DictReader(io.StringIO(report.as_csv(run))))[-1]["card"] == f"'{name}"
