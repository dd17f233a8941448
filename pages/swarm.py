"""The Swarm page."""

from campuslens.views.swarm.view import VIEW
from campuslens.widgets.page import run

run(VIEW)
