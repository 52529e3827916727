"""`shindig import_questions FILE`: add a file's questions to the library."""

import json
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from pathlib import Path
from typing import Any, cast

import msgspec
from django.core.management import BaseCommand, CommandError, call_command

from buzzr.sets import limits, problems, publishing, store
from buzzr.sets.formats.cards import NAMED_SEPARATORS
from buzzr.sets.formats.read import read
from buzzr.sets.formats.reading import ENCODINGS, FORMATS, KEYS, ROLES, Choices, Reading, Role, Unreadable
from rooms.contract import Refused


def _roles(listed: str) -> list[Role]:
    roles = [role.strip().lower() or "ignore" for role in listed.split(",")]
    roles = ["prompt" if role == "question" else role for role in roles]
    if unknown := [role for role in roles if role not in ROLES]:
        raise ArgumentTypeError(f"“{unknown[0]}” is not one of {', '.join(ROLES)}")
    return cast(list[Role], roles)


def _separator(name: str) -> str:
    return NAMED_SEPARATORS.get(name, name.replace("\\t", "\t"))


class Command(BaseCommand):
    help = "Import a spreadsheet, flash cards, GIFT, Aiken, trivia JSON or a Shindig export into the library."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path)
        add("--dry-run", action="store_true", help="show what would be imported, and save nothing")
        add("--json", action="store_true", help="print the questions and skipped rows as JSON")
        add("--columns", type=_roles, metavar="ROLE,...", help=f"each column's role: {', '.join(ROLES)}")
        add("--separator", type=_separator, help="tab, comma, semicolon or any text, as in --separator=---")
        add("--header", action=BooleanOptionalAction, help="whether the table starts with headings")
        add("--sheet", help="the name of the sheet to read")
        add("--encoding", choices=list(ENCODINGS), help="the text's encoding, if it is detected wrongly")
        add("--key", choices=list(KEYS), help="the key is a position from 1, one from 0, a letter or text")
        add("--swap", action="store_true", help="ask each card's second side")
        add("--title", help="the set's title, if not the file's name")
        add("--publish", action="store_true", help="publish the set instead of leaving it a draft")
        add("--open", action="store_true", help="let any host play the set, and so read its key")

    def handle(self, *args: str, **options: Any) -> None:
        reading = self._read(options["file"], msgspec.convert(options, Choices))
        reading.set.title = options["title"] or reading.set.title
        # With --json, standard output holds nothing else.
        out = self.stderr if options["json"] else self.stdout
        self.stderr.style_func = None
        for remark in reading.notes:
            out.write(str(remark))
        questions = sorted(
            zip(reading.rows, store.questions_of(reading.set), strict=True), key=lambda pair: pair[0]
        )
        if not options["json"]:
            for row, question in questions if options["dry_run"] else ():
                out.write(f"Row {row}: {question.prompt} -> {' | '.join(question.answers) or '(no answer)'}")
            for remark in reading.skipped:
                out.write(f"Skipped row {remark.row}: {remark.reason}")
        if questions:
            out.write(
                f"{FORMATS[reading.format]}: {len(questions):,} read, {len(reading.skipped):,} skipped."
            )
            if not options["dry_run"]:
                out.write(self._save(reading, options["publish"], options["open"]))
        if options["json"]:
            listed = [
                {"prompt": one.prompt, "answers": one.answers, "options": one.options} for _, one in questions
            ]
            self.stdout.write(
                json.dumps({"questions": listed, "skipped": msgspec.to_builtins(reading.skipped)})
            )
        if not questions:
            raise CommandError(" ".join(["There is nothing to import.", *map(str, reading.skipped[:1])]))

    def _read(self, path: Path, choices: Choices) -> Reading:
        try:
            with path.open("rb") as file:
                reading = read(file.read(limits.ARCHIVE_BYTES + 1), path.name, choices)
        except OSError as error:
            raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
        except Unreadable as refusal:
            raise CommandError(str(refusal)) from refusal
        for ask in reading.asks:
            example = ",".join(reading.detected.columns or []) if ask.choice == "columns" else "TEXT"
            fixes = " or ".join(f"--{ask.choice}={value}" for value in ask.candidates or [example])
            roles = f", changing any role to one of {', '.join(ROLES)}" if ask.choice == "columns" else ""
            raise CommandError(f"{ask.question} Run again with {fixes}{roles}.")
        return reading

    def _save(self, reading: Reading, publish: bool, open_to_all: bool) -> str:
        found = problems.in_set(reading.set, reading.media.__contains__)
        if found and publish:
            raise CommandError(f"Nothing was imported, as it cannot be published. {problems.summary(found)}")
        call_command("migrate", verbosity=0)
        try:
            draft = store.save(reading.set, reading.media)
        except Refused as refusal:
            raise CommandError(refusal.message) from refusal
        if open_to_all:
            draft.open_to_all = True
            draft.save(update_fields=["open_to_all"])
        if publish:
            publishing.publish(draft)
            return f"Published “{draft.title}”."
        page = f"/admin/sets/questionset/{draft.pk}/change/"
        return f"Saved “{draft.title}” as a draft: {page} {problems.summary(found)}".strip()
