from scripts.page_types import TARGET, declarations


def test_the_pages_have_the_servers_types():
    assert TARGET.read_text("utf-8") == declarations(), "Run scripts/page_types.py."
