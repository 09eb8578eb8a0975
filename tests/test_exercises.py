"""Every lesson's exercises, with stubs and solutions taken from its notebook."""

import pytest
from course import LESSONS, solution_code, stem, tagged, with_imports

every_lesson = pytest.mark.parametrize("path", LESSONS, ids=stem)


def verdicts(path, sources):
    """Run each source and then its check, in one namespace, as a learner would."""
    namespace = with_imports(path)
    for source, check in zip(sources, tagged(path, "check"), strict=True):
        exec(source, namespace)
        yield eval(check.source, namespace)


@every_lesson
def test_solutions_are_right(path):
    for verdict in verdicts(path, map(solution_code, tagged(path, "solution"))):
        assert verdict.require().status == "right"


@every_lesson
def test_stubs_are_not_attempted_and_earn_no_marks(path):
    for verdict in verdicts(path, [cell.source for cell in tagged(path, "exercise")]):
        assert verdict.status == "not attempted", verdict
        with pytest.raises(AssertionError):
            verdict.require()


@every_lesson
def test_each_named_mistake_gets_its_own_message(path):
    for exercise in with_imports(path)["check"].exercises.values():
        messages = [mistake.message for mistake in exercise.mistakes]
        assert len(set(messages)) == len(messages) > 0, exercise.name
        for mistake in exercise.mistakes:
            verdict = exercise.judge(mistake.example)
            assert (verdict.status, verdict.message) == ("mistake", mistake.message)


@every_lesson
@pytest.mark.parametrize("junk", [None, "text", [], [[1], [2, 3]], {}, float("nan"), -7.25, len])
def test_junk_is_never_right_and_never_breaks_a_check(path, junk):
    for exercise in with_imports(path)["check"].exercises.values():
        verdict = exercise.judge(lambda *args, **kwargs: junk)
        assert verdict.status in ("wrong", "mistake"), exercise.name


@every_lesson
def test_every_check_is_in_the_notebook(path):
    wanted = {f"check({name})" for name in with_imports(path)["check"].exercises}
    assert {cell.source for cell in tagged(path, "check")} == wanted
