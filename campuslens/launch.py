"""The `campuslens` command. Its arguments are those of `streamlit run`."""

import sys

from streamlit.web import cli

from campuslens.site import SITE


def main() -> None:
    cli.main(["run", str(SITE / "app.py"), *sys.argv[1:]], prog_name="campuslens")
