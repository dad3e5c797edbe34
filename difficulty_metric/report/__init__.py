"""Tables, JSON, HTML and plots."""
