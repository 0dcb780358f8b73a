"""From a submitted notebook to its marks."""
