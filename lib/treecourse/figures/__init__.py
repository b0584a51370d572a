"""The tree diagram, and the style that every picture shares."""
