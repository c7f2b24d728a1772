"""The features of the step and chain models. NaN means that a feature does not apply."""
