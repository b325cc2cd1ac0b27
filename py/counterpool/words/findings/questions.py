"""The lab's questions, each with its title and the functions that work it out and put it into words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from counterpool.chances.work import Work
from counterpool.lab import compare, conflict, difficulty, heat, longrun, portrait, push, roll, talents
from counterpool.lab.query import Query, Question
from counterpool.validation.errors import CounterpoolError
from counterpool.words.findings import compare as compare_words
from counterpool.words.findings import conflict as conflict_words
from counterpool.words.findings import difficulty as difficulty_words
from counterpool.words.findings import heat as heat_words
from counterpool.words.findings import longrun as longrun_words
from counterpool.words.findings import portrait as portrait_words
from counterpool.words.findings import push as push_words
from counterpool.words.findings import roll as roll_words
from counterpool.words.findings import talents as talents_words
from counterpool.words.findings.answers import Answer, Control, no_controls

F = TypeVar("F")


@dataclass(frozen=True)
class Topic(Generic[F]):
    title: str
    find: Callable[[Query], Work[F]]
    to_answer: Callable[[F], Answer]
    controls: Callable[[Query], list[Control]] = no_controls


TOPICS: dict[Question, Topic[Any]] = {
    Question.ROLL: Topic("This roll", roll.find, roll_words.to_answer, roll_words.controls),
    Question.HEAT: Topic("The whole game", heat.find, heat_words.to_answer, heat_words.controls),
    Question.PUSH: Topic("Should I push?", push.find, push_words.to_answer, push_words.controls),
    Question.TALENTS: Topic(
        "What is this talent worth?", talents.find, talents_words.to_answer, talents_words.controls
    ),
    Question.DIFFICULTY: Topic(
        "How hard should it be?", difficulty.find, difficulty_words.to_answer, difficulty_words.controls
    ),
    Question.CONFLICT: Topic(
        "Who wins the conflict?", conflict.find, conflict_words.to_answer, conflict_words.controls
    ),
    Question.LONG_RUN: Topic("The long run", longrun.find, longrun_words.to_answer, longrun_words.controls),
    Question.COMPARE: Topic("Compare", compare.find, compare_words.to_answer, compare_words.controls),
    Question.PORTRAIT: Topic("What is this game like?", portrait.find, portrait_words.to_answer),
}


def controls_for(query: Query) -> list[Control]:
    _check_dice(query)
    return TOPICS[query.question].controls(query)


def work_on(query: Query) -> Work[Any]:
    _check_dice(query)
    return (yield from TOPICS[query.question].find(query))


def _check_dice(query: Query) -> None:
    if query.setup.is_notation and query.question is not Question.COMPARE:
        raise CounterpoolError("Notation has no pools or outcomes to ask this about. Choose a game, or use Compare.")
