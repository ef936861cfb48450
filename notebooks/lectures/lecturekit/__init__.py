"""Data, drawing and sliders. The code that is the lesson stays in the notebooks."""
