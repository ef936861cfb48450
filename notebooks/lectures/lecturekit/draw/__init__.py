"""The figures, one module a lecture. They draw what they are given and fit nothing."""
