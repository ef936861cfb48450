"""An assignment as the grader sees it: masters, their tests, and what students get."""
