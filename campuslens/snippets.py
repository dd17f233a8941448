"""The lines of Python that reproduce a page's result."""


class Code(str):
    """Text that is already Python, and so is not quoted again."""

    def __repr__(self) -> str:
        return str(self)


def call(function: str, *arguments: object, **options: object) -> Code:
    """
    >>> print(call("judge.recommend", Code("log"), k=3))
    judge.recommend(log, k=3)
    """
    written = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in options.items())]
    line = f"{function}({', '.join(written)})"
    return Code(line if len(line) <= 72 else f"{function}(\n" + "".join(f"    {each},\n" for each in written) + ")")


def script(imports: str, **steps: Code) -> str:
    body = "\n".join(f"{name} = {code}" for name, code in steps.items())
    reader = "\nfrom engine.tables import open_table" if "open_table(" in body else ""
    return f"{imports}{reader}\n\n{body}\n"
