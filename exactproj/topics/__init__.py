"""Each topic, declared once. The command, problem files, `check` and certificates loop over these records."""

from exactproj.topics.catalogue import APPROXIMATE, FIT, PINV, PROJECT, PROJECTOR, QR, SOLVE, SVD
from exactproj.topics.records import Output

TOPICS = {topic.name: topic for topic in (SOLVE, PROJECT, PROJECTOR, PINV, QR, SVD, FIT, APPROXIMATE)}


def judged() -> dict[str, Output]:
    """The values that `check` takes, by name."""
    return {output.name: output for topic in TOPICS.values() if topic.is_judged for output in topic.outputs}


def with_exercises() -> dict[str, tuple[int, int]]:
    """The default shape of each kind of exercise."""
    return {name: topic.exercise_shape for name, topic in TOPICS.items() if topic.exercise_shape}
