"""Tables: loading them, and encoding them for the learners."""
