"""Each topic, declared once. The command, problem files, `check` and certificates loop over these records."""

from exactproj.topics.catalogue import APPROXIMATE, FIT, PINV, PROJECT, PROJECTOR, QR, SOLVE, SVD
from exactproj.topics.records import Output, Practice, Topic

TOPICS = {topic.name: topic for topic in (SOLVE, PROJECT, PROJECTOR, PINV, QR, SVD, FIT, APPROXIMATE)}


def judged() -> dict[str, tuple[Topic, Output]]:
    """The values that `check` takes, by name. Of two topics with the same output, the first judges it."""
    found: dict[str, tuple[Topic, Output]] = {}
    for topic in TOPICS.values():
        for output in topic.outputs if topic.solver else ():
            found.setdefault(output.name, (topic, output))
    return found


def with_exercises() -> dict[str, Practice]:
    return {name: topic.practice for name, topic in TOPICS.items() if topic.practice}
