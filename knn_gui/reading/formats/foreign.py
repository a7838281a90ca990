"""Formats that are known and not read. Each is refused by name, with the way to convert it."""

from pathlib import PurePath

from knn_gui.messages import Code, Refusal

# The program, how its files start, their suffixes, and its command that writes CSV.
FOREIGN = (
    ("SPSS", (b"$FL2", b"$FL3"), (".sav", ".zsav", ".por"), "File > Export > CSV Data"),
    ("Stata", (b"<stata_dta>",), (".dta",), "export delimited table.csv"),
    ("R", (b"RDX2\n", b"RDX3\n", b"X\n\0\0\0"), (".rds", ".rda", ".rdata"), 'write.csv(data, "table.csv")'),
    ("MATLAB", (b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT"), (".mat",), 'writetable(data, "table.csv")'),
    ("SAS", (b"HEADER RECORD*******LIB",), (".sas7bdat", ".xpt"), "proc export dbms=csv"),
)


def refuse_foreign(name: str, content: bytes) -> None:
    for program, starts, suffixes, command in FOREIGN:
        if content.startswith(starts) or (PurePath(name).suffix.lower() in suffixes and b"\0" in content[:4096]):
            raise Refusal(Code.FOREIGN_FORMAT(program=program, command=command))
