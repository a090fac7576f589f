from keybench import Attempts
from method import Mine


def test_the_subject_scores_higher_than_an_impostor():
    method = Mine(clip=5.0)
    template = method.enroll(Attempts([[90, 200], [110, 220]]))
    subject, impostor = method.score(template, Attempts([[105, 205], [60, 400]]))
    assert subject > impostor
