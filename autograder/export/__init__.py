"""Take grades and feedback back to the LMS: read its sheet, match students, fill in cells."""
