"""What is odd about runs: faults to refuse, and things to tell the user."""
