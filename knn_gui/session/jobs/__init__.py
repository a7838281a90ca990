"""Work on other threads, and the way back to the main one."""
