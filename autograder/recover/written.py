"""Find the answers that a person marks."""

from autograder.notes import Note, note
from autograder.recover.alignment import CellAlignment
from autograder.result import Written


def written_answers(
    alignment: CellAlignment, other_files: bool
) -> tuple[list[Written], list[Note]]:
    """With notes on where they were found. `other_files` were handed in, and may hold answers."""
    master, answers, notes = alignment.master, [], []
    for position, cell in enumerate(master.cells):
        if cell.role == "task":
            answers.append(Written(master.key(cell), cell.released.source, "", cell.points, False))
        elif cell.role == "written":
            found = alignment.written(position)
            # An answer typed somewhere unexpected must reach a person, not score a silent zero.
            places = found or alignment.stray_prose()
            text = "\n\n".join(alignment.cells[index].source for index in places)
            above = master.cells[position - 1].released
            question = above.source if position and above.kind != "code" else ""
            if text and found != alignment.copies(position):
                notes.append(note("gathered", name=cell.grade_id))
            blank = not (places or other_files)
            answers.append(Written(master.key(cell), question, text, cell.points, blank))
    return answers, notes
