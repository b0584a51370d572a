"""Build, collect, run, record, feedback and export. Nothing here knows what a tree is."""
