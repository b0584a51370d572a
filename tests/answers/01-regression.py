"""Answers that the tests of 01-regression are tried on. The format is in docs/assignments.md."""


# %% wrong mean_squared_error: sum of the squares
def mean_squared_error(actual, predicted):
    return np.sum((np.array(actual) - predicted) ** 2)


# %% wrong mean_squared_error: mean absolute error
def mean_squared_error(actual, predicted):
    return np.abs(np.array(actual) - predicted).mean()


# %% wrong mean_squared_error: or they cancel
def mean_squared_error(actual, predicted):
    return np.mean(np.array(actual) - predicted) ** 2


# %% wrong mean_squared_error: sklearn, which earns no points
def mean_squared_error(actual, predicted):
    from sklearn import metrics

    return metrics.mean_squared_error(actual, predicted)


# %% right mean_squared_error
def mean_squared_error(actual, predicted):
    return np.square(np.subtract(actual, predicted)).mean()


# %% wrong fit_line: intercept first
def fit_line(xs, ys):
    slope = np.cov(xs, ys)[0, 1] / np.var(xs, ddof=1)
    return slope, np.mean(ys) - slope * np.mean(xs)


# %% wrong fit_line: Use every point
def fit_line(xs, ys):
    slope = (ys[-1] - ys[0]) / (xs[-1] - xs[0])
    return ys[0] - slope * xs[0], slope


# %% wrong fit_line: less the slope times
def fit_line(xs, ys):
    return np.mean(ys), np.cov(xs, ys)[0, 1] / np.var(xs, ddof=1)


# %% wrong fit_line: polyfit, which earns no points
def fit_line(xs, ys):
    return np.polyfit(xs, ys, 1)[::-1]


# %% right fit_line
def fit_line(xs, ys):
    x, y = np.array(xs), np.array(ys)
    slope = ((x * y).mean() - x.mean() * y.mean()) / x.var()
    return np.array([y.mean() - slope * x.mean(), slope])


# %% wrong gradient_step: goes uphill
def gradient_step(xs, ys, line, learning_rate):
    errors = np.array(ys) - line[0] - line[1] * np.array(xs)
    return np.array(line) - 2 * learning_rate * np.array([errors.mean(), (errors * xs).mean()])


# %% wrong gradient_step: factor of 2
def gradient_step(xs, ys, line, learning_rate):
    errors = line[0] + line[1] * np.array(xs) - ys
    return np.array(line) - learning_rate * np.array([errors.mean(), (errors * xs).mean()])


# %% wrong gradient_step: before you change the line
def gradient_step(xs, ys, line, learning_rate):
    (b, w), x = line, np.array(xs)
    b -= 2 * learning_rate * (b + w * x - ys).mean()
    w -= 2 * learning_rate * ((b + w * x - ys) * x).mean()
    return b, w


# %% right gradient_step
def gradient_step(xs, ys, line, learning_rate):
    design = np.c_[np.ones(len(xs)), xs]
    return line - learning_rate * 2 / len(xs) * design.T @ (design @ line - ys)


# %% wrong multiple_regression: column of ones
def multiple_regression(X, ys):
    return np.linalg.lstsq(X, ys)[0]


# %% wrong multiple_regression: ones first
def multiple_regression(X, ys):
    return np.linalg.lstsq(np.c_[X, np.ones(len(X))], ys)[0]


# %% wrong multiple_regression: one at a time
def multiple_regression(X, ys):
    slopes = [np.cov(x, ys)[0, 1] / np.var(x, ddof=1) for x in np.transpose(X)]
    return [np.mean(ys) - np.mean(X, axis=0) @ slopes, *slopes]


# %% right multiple_regression
def multiple_regression(X, ys):
    return np.linalg.pinv([[1, *row] for row in X]) @ ys


# %% wrong holdout_split: training rows first
def holdout_split(rows, order, test_share):
    k = round(test_share * len(rows))
    return [rows[i] for i in order[:k]], [rows[i] for i in order[k:]]


# %% wrong holdout_split: Shuffle the rows
def holdout_split(rows, order, test_share):
    k = round(test_share * len(rows))
    return rows[k:], rows[:k]


# %% wrong holdout_split: rounds down
def holdout_split(rows, order, test_share):
    k = int(test_share * len(rows))
    return [rows[i] for i in order[k:]], [rows[i] for i in order[:k]]


# %% right holdout_split
def holdout_split(rows, order, test_share):
    return np.split(np.array(rows)[order], [round(test_share * len(rows))])[::-1]
