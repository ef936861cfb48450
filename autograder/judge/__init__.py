"""Run the master's tests against a student's code, in a process that the code never enters."""
