"""The Readers page."""

from campuslens.views.readers.view import VIEW
from campuslens.widgets.page import run

run(VIEW)
