"""`python -m evalcite`."""

from evalcite.cli.main import main

raise SystemExit(main())
