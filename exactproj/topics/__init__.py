"""Each topic, declared once. The command, problem files, `check` and certificates loop over these records."""

from exactproj.topics.catalogue import (
    APPROXIMATE,
    COMPLEMENT,
    FIT,
    GRAM_SCHMIDT,
    PINV,
    PROJECT,
    PROJECTOR,
    QR,
    SOLVE,
    SVD,
)
from exactproj.topics.records import Output, Practice, Topic

TOPICS = {
    topic.name: topic
    for topic in (SOLVE, PROJECT, PROJECTOR, COMPLEMENT, PINV, QR, GRAM_SCHMIDT, SVD, FIT, APPROXIMATE)
}


def judged() -> dict[str, tuple[Topic, Output]]:
    """The values that `check` takes, by name. Of two topics with the same output, the first judges it."""
    found: dict[str, tuple[Topic, Output]] = {}
    for topic in TOPICS.values():
        for output in topic.named.values() if topic.solver else ():
            found.setdefault(output.name, (topic, output))
    return found


def with_exercises() -> dict[str, tuple[Topic, Practice]]:
    """The kinds of exercise, by name."""
    return {practice.kind: (topic, practice) for topic in TOPICS.values() for practice in topic.practices}
