"""What is said after a decision."""

from tests.audit.conversations import conversation, run
from tests.support.sandbox import no_force


def test_an_edited_rule_is_not_given_the_breaches_of_its_former_wording(box):
    conversation(box, run("git push --force walrus"))
    box.remember("rule", check=no_force(), status="candidate")
    assert "It was broken in 1 of your 1 past conversation." in box.cli("accept", "rule")
    box.sh(f"rm -r '{box.home}/.claude/projects'")
    assert "It was broken" not in box.cli("edit", "rule", "--if-command", "push.*--force$")
