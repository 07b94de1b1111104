"""A project's rules about git are not about a repository in a temporary folder."""

import pytest

from tests.support.sandbox import no_force


@pytest.mark.parametrize(
    ("folder", "is_reported"),
    [
        ("$(mktemp -d)", False),
        ("$(mktemp -d -t x)", False),
        ("$(mktemp -d ./x.XXX)", True),
        ("$(where)", True),
    ],
)
def test_a_folder_that_mktemp_made_is_no_part_of_the_project(box, agent, folder, is_reported):
    box.remember("c", check=no_force())
    box.commit()
    heard = agent.intend(f'tmp={folder}; cd "$tmp" && git clone ../a b && cd b && git push --force')
    assert bool(heard.places) == is_reported
