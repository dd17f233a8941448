"""The Problems page."""

from campuslens.views.problems.view import VIEW
from campuslens.widgets.page import run

run(VIEW)
