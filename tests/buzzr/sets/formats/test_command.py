import json
import os
import subprocess
import sys
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from bench.server import ROOT
from buzzr.sets import store
from buzzr.sets.models import QuestionSet

TABLE = "Question,A,B,Answer\nSky?,Red,Blue,B\nSea?,Wet,Dry,F\n"


@pytest.fixture
def run(tmp_path):
    def run(text, *options):
        path, out = tmp_path / "Pub_night.csv", StringIO()
        path.write_text(text)
        call_command("import_questions", path, *options, stdout=out, stderr=StringIO())
        return out.getvalue()

    return run


def test_a_dry_run_prints_json_without_a_database(run):
    assert json.loads(run(TABLE, "--dry-run", "--json")) == {
        "questions": [{"prompt": "Sky?", "answers": ["Blue"], "options": ["Red", "Blue"]}],
        "skipped": [{"row": 3, "reason": "The key “F” is not the letter of one of its options."}],
    }


def test_an_ambiguous_key_names_the_option_that_settles_it(run):
    text = "Question,A,B,Answer\n1 + 1?,2,1,2"
    with pytest.raises(CommandError, match="--key=position or --key=text"):
        run(text, "--dry-run")
    assert "1 + 1? -> 2" in run(text, "--dry-run", "--key=text")


def test_options_give_the_mapping(run):
    options = ("--dry-run", "--separator=tab", "--header", "--columns=answer,,prompt")
    assert "Row 2: dog -> chien" in run("x\ty\tz\nchien\tnoun\tdog", *options)


@pytest.mark.django_db(transaction=True)
def test_an_import_is_a_restricted_library_draft(run):
    assert "as a draft" in run(TABLE)
    draft = QuestionSet.objects.get(title="Pub night")
    assert not draft.open_to_all
    assert store.load(draft).rounds[0].questions[0].answers == ["Blue"]


@pytest.mark.django_db(transaction=True)
def test_publishing_takes_a_fit_set_and_keeps_nothing_of_an_unfit_one(run):
    with pytest.raises(CommandError, match="No option is marked as right"):
        run("Question,Option 1,Option 2\nUp?,Yes,No", "--publish")
    assert not QuestionSet.objects.filter(title="Pub night").exists()
    assert "Published" in run(TABLE, "--publish", "--open")
    assert QuestionSet.objects.filter(title="Pub night", open_to_all=True).exists()


def test_letters_that_the_output_lacks_are_escaped(tmp_path):
    (path := tmp_path / "deck.csv").write_text("Question,Answer\nHedgehog?,ёж\n", encoding="utf-8")
    env = os.environ | {"PYTHONIOENCODING": "cp1252", "SHINDIG_DATA_DIR": str(tmp_path)}
    command = [sys.executable, "manage.py", "import_questions", path, "--dry-run"]
    assert rb"Hedgehog? -> \u0451\u0436" in subprocess.check_output(command, env=env, cwd=ROOT)
