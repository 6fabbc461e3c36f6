"""One file a topic: a solution told as steps. What is told here is only believed once checked."""
