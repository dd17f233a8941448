"""The app without a browser."""

from streamlit.testing.v1 import AppTest

from campuslens.report.document import Report
from campuslens.results import OnlyKnown
from campuslens.views import cards
from campuslens.widgets import visitors
from tests.support import ROOT

PAGES = list(cards())


class Page:
    def __init__(self, page):
        self.page, self.view = page, cards()[page].view()
        self.app = AppTest.from_file(ROOT / "app.py", default_timeout=240).run().switch_page(f"pages/{page}.py").run()

    @property
    def workspace(self):
        return visitors._VISITORS[self.app.session_state["token"]].workspace

    @property
    def desk(self):
        return self.workspace.desk(self.page)

    @property
    def study(self):
        """With the page's own results, and no others."""
        return self.view.study(self.desk.spec(self.view.spec), OnlyKnown(self.desk.results), self.workspace.open)

    @property
    def finding(self):
        assert not self.app.exception
        leads = [each.value for each in self.app.main.markdown if not each.value.startswith("**")]
        return leads[0].replace("\\", "").replace("\u2060", "") if leads else None

    @property
    def text(self):
        kinds = ("markdown", "text", "caption", "subheader", "info", "warning", "error", "success")
        said = " ".join(each.value for kind in kinds for each in getattr(self.app, kind))
        return " ".join(said.replace("\\", "").replace("\u2060", "").split())

    def control(self, kind, label):
        return next(each for each in getattr(self.app, kind) if each.label.replace("\\", "").startswith(label))

    def set(self, kind, label, value):
        self.control(kind, label).set_value(value).run()
        return self

    def press(self, label):
        self.control("button", label).click().run()
        return self

    def upload(self, *files, to=None):
        """Each file is a path, or a name and its content."""
        named = [(each.name, each.read_bytes()) if hasattr(each, "name") else each for each in files]
        picks = [(name, data.encode() if isinstance(data, str) else data, "text/csv") for name, data in named]
        uploader = self.control("file_uploader", to or self.view.intake.main.label)
        uploader.set_value(picks if uploader.accept_multiple_files else picks[0]).run()
        return self

    def add(self, *files):
        return self.upload(*files, to=self.view.intake.further.label)

    def start_over(self):
        return self.press("Forget my files")

    def open_tab(self, tab):
        self.desk.choices["tab"] = tab
        self.app.run()
        return self

    def tabs(self):
        return self.view.tabs(self.study)

    def report(self, named=False):
        return Report(self.view, self.study, self.desk, named).html().decode().split("<body>")[1]
