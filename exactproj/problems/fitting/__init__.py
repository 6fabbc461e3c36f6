"""A fit, from its data to its page.

posing      `fit` and its arguments
models      the basis and the response
coding      the basis of a formula with factors
gathering   the rows summed into a Gram matrix
regression  the result, in three layers: its statistics,
predicting  its function and predictions,
answer      and its pages and pictures
inferring   intervals, influence and calibration
degrees     several degrees, side by side
nesting     the F test of a fit against a larger one
"""
