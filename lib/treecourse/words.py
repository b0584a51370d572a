"""Small pieces of the sentences and pages that users read."""

# On an HTML element, these classes keep MathJax away from a label such as "$10 to $20".
NO_MATHS = "tex2jax_ignore mathjax_ignore"


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


def leaves(n: int) -> str:
    return "1 leaf" if n == 1 else f"{n:,} leaves"
