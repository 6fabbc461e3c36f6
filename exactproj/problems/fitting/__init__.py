"""A fit, from its data to its page.

posing      `fit` and its arguments
models      the basis and the response
gathering   the rows summed into a Gram matrix
answer      the result: coefficients, statistics and predictions
comparison  several fits side by side
"""
