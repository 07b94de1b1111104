"""Large, varied stores and repositories."""

from tests.support.sandbox import Sandbox, no_force, no_print, on

BODY = "The pool is shared with the billing job, so a long transaction here stalls the invoices. " * 4


def fill_store(box, count):
    """Six in ten fire on paths, the others on symbols, commands or words; one in twenty has a check."""
    for n in range(count):
        trigger = [
            on("read edit", f"src/area{n}/**"),
            on("read edit write", f"src/area{n}/**/*.py"),
            on("read", f"src/area{n}/module0.py"),
            on("edit write", f"src/area{n}/*.py", symbols=[f"open_{n}"]),
            on("search read", f"src/area{n}/*/api/**"),
            on("read", f"**/settings{n}.{{yml,toml}}"),
            on("edit write", symbols=[f"Widget{n}"]),
            on("run", commands=[f"tool{n} deploy --force"]),
            on("prompt", keywords=[f"topic{n} cache"]),
            on("prompt search", keywords=[f"feature{n}"], **{"not": ["dry run"]}),
        ][n % 10]
        check = no_print(paths=[f"src/area{n}/**"], when="edit") if n % 40 == 0 else None
        if n % 40 == 7:
            examples = {"violates": f"tool{n} wipe", "passes": "ls"}
            check = no_force(if_command=f"tool{n} .*wipe", examples=examples) if n > 7 else no_force()
        fields = {"check": check} if check else {}
        box.remember(f"m{n}", trigger, body=f"Body<m{n}> {BODY}", **fields)


def project(folder, memories, files=100):
    box = Sandbox(folder)
    box.configure(guard="checks")
    fill_store(box, memories)
    for n in range(files):
        box.write(f"src/area{n // 50}/module{n % 50}.py", f"def open_{n}():\n    return Widget{n}\n" * 20)
    box.sh("git config gc.auto 0")
    box.commit()
    return box
