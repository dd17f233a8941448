import pytest

from benchmarks import browser as driver


@pytest.fixture(scope="session")
def server(browser):
    with driver.serve() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a page as a new visitor. Whatever they do, no request may leave the app's own address."""
    visitors = []

    def open_page(path, at=server, **options):
        visitors.append((driver.Visitor(browser, at, path, **options), at.address))
        return visitors[-1][0]

    yield open_page
    for visitor, address in visitors:
        visitor.context.close()
        assert [url for url in visitor.requests if not url.startswith((address, "data:", "blob:", "file:"))] == []
