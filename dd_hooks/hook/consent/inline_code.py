"""Whether code that a command hands to an interpreter looks as if it changes files."""

import re

_WRITING_CODE = (
    r"(?<!stdout)(?<!stderr)\.write\w*\s*\(|\b(writeFile|appendFile|copyFile|rmSync|rmtree|file_put_contents)"
    r"|\b(unlink|rename|truncate)\w*\b\s*[(\"'$]|\b(os|shutil|File|fs)\.(remove|replace|move|copy|delete|rm)"
    r"|open\w*\s*\(([^()]|\([^()]*\)){0,300}?[\"'](r\+|[wax>])[bt+>]?[\"']"
    r"|\)\.replace\(\s*[\"'][^\"']*[\"']\s*\)|\bsed -i|\brm "
)
_REMOVING_A_FOLDER = r"\b(rmtree|rmSync|rm_rf|rm_r|rm|rename\w*|move)\b"


def may_write(code: str) -> bool:
    return re.search(_WRITING_CODE, code) is not None


def may_remove_folder(code: str, name: str) -> bool:
    """The name must end a path in the statement that removes something."""
    statement = rf"{_REMOVING_A_FOLDER}[^\n;]{{0,200}}?{re.escape(name)}/?[\"'`](?!\s*(/|,\s*[\"'][^.]))"
    return re.search(statement, code) is not None
