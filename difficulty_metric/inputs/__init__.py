"""Reading and checking: from files and Python lists to test sets and runs."""
