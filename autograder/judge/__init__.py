"""Run the master's tests against a student's code, and say what it earned and why."""
