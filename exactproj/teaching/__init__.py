"""The engine turned outward: judging answers, auditing solvers, making exercises and sheets."""
