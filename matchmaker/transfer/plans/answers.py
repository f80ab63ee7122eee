"""Columns that answer the community's own questions."""

from collections.abc import Mapping

from matchmaker.people.models import Question
from matchmaker.people.text import fold
from matchmaker.transfer import values
from matchmaker.transfer.fields import ANSWER, question_in
from matchmaker.transfer.limits import MAX_ANSWER_LENGTH, MAX_CHOICES
from matchmaker.transfer.sheets import ABSENT, Sheet


class AnswersPlan:
    """A file's new columns become questions, and its new answers become choices."""

    def __init__(self, sheet: Sheet) -> None:
        self.questions = {question.key: question for question in Question.objects.all()}
        self._columns, self._unsaved = {}, []
        for field, column in sheet.columns.items():
            if not field.startswith(ANSWER):
                continue
            key = field.removeprefix(ANSWER)
            added = key not in self.questions
            text = question_in(column.header)[:300]
            question = self.questions.setdefault(key, Question(key=key, text=text))
            choices = {fold(choice): choice for choice in question.choices}
            answers = sheet.parse(field, values.line(MAX_ANSWER_LENGTH))
            self._columns[key] = [
                choices.setdefault(fold(answer), answer) if answer and answer is not ABSENT else answer
                for answer in answers
            ]
            new_choices = [choice for choice in choices.values() if choice not in question.choices]
            if new_choices and len(choices) > MAX_CHOICES:
                sheet.refuse(None, field, f"A question has at most {MAX_CHOICES} different answers.")
            elif added or new_choices:
                question.choices = [*question.choices, *new_choices]
                self._unsaved.append(question)
                sheet.report.count("questions", added=added, changed=not added)

    def merged(self, index: int, stored: Mapping[str, str]) -> dict[str, str]:
        answers = dict(stored)
        for key, column in self._columns.items():
            if column[index] and column[index] is not ABSENT:
                answers[key] = column[index]
            elif not column[index] and stored.get(key):
                del answers[key]
        return answers

    def write(self) -> None:
        for question in self._unsaved:
            fields = {"text": question.text, "choices": question.choices}
            Question.objects.update_or_create(key=question.key, defaults=fields)
