"""Pictures and free text as rows: where they come from, and how they become vectors."""
