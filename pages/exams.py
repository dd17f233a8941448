"""The Exams page."""

from campuslens.views.exams.view import VIEW
from campuslens.widgets.page import run

run(VIEW)
