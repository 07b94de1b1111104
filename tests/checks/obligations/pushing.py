RED = "--- FAIL: TestSum (0.00s)\nFAIL\tshop/cart\t0.004s\n"


def is_paused(agent, command="git push"):
    return agent.intend(command).decision == "deny"


def printing(agent, command, output):
    return agent.pretend(command, tool_response={"stdout": output})


def next_turn(agent):
    agent.stop()
    agent.prompt()
