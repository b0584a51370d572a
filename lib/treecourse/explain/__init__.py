"""Models and splits put into words and arithmetic."""
