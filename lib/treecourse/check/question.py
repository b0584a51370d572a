"""A lesson's self-check question. It is plain HTML, so it answers at once and needs no kernel."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape

from treecourse.words import NO_MATHS


@dataclass(frozen=True)
class Question:
    prompt: str
    options: list[tuple[str, bool, str]]  # its words, whether it is right, and why

    def __repr__(self) -> str:
        return "\n".join([self.prompt, *(f"  - {words}" for words, _, _ in self.options)])

    def _repr_html_(self) -> str:
        options = "".join(
            f'<details style="margin:0.3em 0"><summary style="cursor:pointer;display:list-item">'
            f"{escape(words)}</summary>"
            f'<div style="margin:0.2em 0 0.5em 1em;padding-left:0.6em;'
            f'border-left:4px solid {"#009E73" if right else "#D55E00"}">'
            f"<b>{'✓ Right.' if right else '✗ Not so.'}</b> {escape(why)}</div></details>"
            for words, right, why in self.options
        )
        return (
            f'<div class="{NO_MATHS}" style="border:1px solid #999;'
            'border-radius:6px;padding:0.6em 1em;max-width:52em;line-height:1.5">'
            f"<div><b>Check yourself.</b> {escape(self.prompt)}</div>{options}</div>"
        )


def question(prompt: str, *, right: Mapping[str, str], wrong: Mapping[str, str]) -> Question:
    """A multiple-choice question. `right` and `wrong` map each option to its explanation."""
    if not (right and wrong and all([*right.values(), *wrong.values()])):
        raise ValueError("A question needs a right option, a wrong one, and a reason for each.")
    options = [(words, True, why) for words, why in right.items()]
    options += [(words, False, why) for words, why in wrong.items()]
    random.Random(prompt).shuffle(options)  # the same order on every screen in the room
    return Question(prompt, options)
