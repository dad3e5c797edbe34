"""`python -m difficulty_metric`."""

import sys

from difficulty_metric.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
