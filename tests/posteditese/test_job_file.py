import json

import pytest

from difficulty_metric.cli.main import main


@pytest.fixture
def run(sample, monkeypatch, capsys):
    """The command's JSON in the demo's folder, or else its error message."""
    monkeypatch.chdir(sample)

    def posteditese(arguments):
        main(["posteditese", *arguments.split(), "-f", "json"])
        out, error = capsys.readouterr()
        return json.loads(out) if out else error

    return posteditese


def test_one_xliff_gives_the_source_the_mt_the_delivery_and_the_pair(run):
    result = run("job.xlf")
    assert result == run("-s job.xlf:source -t job.xlf:mt -r job.xlf:target -l en-de")
    assert result == run("-s job.xlf -t job.xlf -r job.xlf")
    (suspect,) = result["suspect_references"]
    assert (suspect["reference"], suspect["system"]) == ("job.xlf:target", "job.xlf:mt")
    assert any("not to translate" in note for note in result["notes"])


def test_a_field_compared_with_itself_keeps_its_name(run):
    audit = run("job.xlf -t job.xlf:mt -r job.xlf:mt")["audit"]
    assert (audit["reference"], audit["verdict"]) == ("job.xlf:mt", "identical")


def test_plain_text_is_no_job(run):
    assert "manual.en.txt cannot be both" in run("manual.en.txt -l en-de")
