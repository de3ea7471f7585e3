from html2rdf import Page
from html2rdf.engine.link import Program
from html2rdf.language.loading import model_from_mapping


def test_follow_leaves_it_to_the_crawl_to_pass_over_a_link():
    page = Page('<a href="#"></a><a href="javascript:;"></a><a href="{{next}}"></a>')
    run = Program(model_from_mapping({"follow": "a"})).run(page, "https://a.example/")
    assert len(run.links) == 3
    assert not run.problems and not run.warnings
