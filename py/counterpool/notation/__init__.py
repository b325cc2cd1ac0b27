"""Plain dice notation, such as `2d6+3`: what an expression is, reading one, and what its faces add up to."""
