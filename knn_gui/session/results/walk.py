"""The rows that the user has looked at, for Back and Forward."""

from knn_gui.learning.inspection.case import Subject

MOST_REMEMBERED = 200


class Walk:
    def __init__(self) -> None:
        self.behind: list[Subject] = []
        self.ahead: list[Subject] = []

    def note(self, left: Subject | None, reached: int | None) -> None:
        if left == reached:
            return
        self.ahead = []
        if left is not None:
            self.behind = [*self.behind, left][-MOST_REMEMBERED:]
        elif self.behind[-1:] == [reached]:  # It was put down, and is picked up again.
            self.behind.pop()

    def retrace(self, left: Subject | None, forward: bool) -> Subject | None:
        """Where that leads. None at the walk's end."""
        source, other = (self.ahead, self.behind) if forward else (self.behind, self.ahead)
        if source and left is not None:
            other.append(left)
        return source.pop() if source else None

    def keep_rows_below(self, count: int) -> None:
        """On another dataset, later rows and made-up points no longer mean the same."""
        for steps in (self.behind, self.ahead):
            steps[:] = [step for step in steps if isinstance(step, int) and step < count]
