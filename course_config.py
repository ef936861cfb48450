"""The course's settings: the one file that an instructor edits."""

COURSE = "lasso-and-ridge"

# `autograder new-term` changes this. Each term, students get new samples of the data.
TERM = "first-term"

# Due dates, and the times in a download that names no zone, are read in this zone.
TIME_ZONE = "UTC"

# An assignment is any folder in solutions/. List it here to give it a due date:
#   "solvers": {"due": "2027-03-12 23:59", "extensions": {"student-id": "2027-03-15 23:59"}},
# It may also have:
#   "weight": 30                  its share of the term; by default, its points
#   "late": {"max_percent": 50}   what differs from LATE
#   "attempt": "best"             in place of ATTEMPT
#   "groups": [["ann", "bo"]]     ids or full names; or a CSV file with Group and Student columns
ASSIGNMENTS = {
    "solvers": {"due": None, "extensions": {}},
    "selection": {"due": None, "extensions": {}},
    "analysis": {"due": None, "extensions": {}},
}

LATE = {
    "grace_minutes": 15,
    "percent_per_day": 10,  # of the assignment's full marks, for each day begun
    "max_percent": 100,
}

# Which of a student's attempts counts: the "latest", or the "best" after any late penalty.
ATTEMPT = "latest"

# Judge a function with right helpers too, so that one slip costs points once.
# With False, the points are those that stock nbgrader gives.
CHARGE_ONCE = True

# What one submission may use.
LIMITS = {
    "seconds": 5,  # for each test and each cell; waiting for a busy processor does not count
    "memory_mb": 1024,
    "processes": 32,  # threads, that is: starting another program is always refused
    "output_kb": 64,  # a cell's printed text past this is dropped, unless a test reads it
    "result_mb": 16,  # the value that one call returns
    "disk_mb": 64,
    "file_mb": 16,  # one file that the code writes
    "notebook_mb": 50,  # one file handed in; a notebook's outputs may take it to 4 times this
    "download_mb": 4096,  # a whole LMS download, unpacked
}
