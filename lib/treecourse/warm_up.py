"""Compile the learners ahead of their first use: `python -m treecourse.warm_up`."""

import treecourse as tc

if __name__ == "__main__":
    tc.show_working(*tc.datasets.load_xy("penguins"))
    for learner, table in ((tc.ID3Classifier, "weather_nominal"), (tc.CARTClassifier, "iris")):
        X, y = tc.datasets.load_xy(table)
        learner().fit(X, y).predict(X)
