"""Judging answers, and making and marking exercises, sheets and quizzes."""
