"""One tree, one statistics table, two growers, one router, and the learners built on them."""
