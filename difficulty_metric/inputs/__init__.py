"""Text files, the runs table, score files and mt-metrics-eval folders."""
