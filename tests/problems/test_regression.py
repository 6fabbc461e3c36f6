"""Formulas, factors and inference, against statsmodels."""

import io
import json
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
import sympy as sp
from scipy import stats

import exactproj as ep
from exactproj.certificates.schema import checksum
from exactproj.cli import main


def table(rows, seed=0):
    dice = np.random.default_rng(seed)
    frame = pd.DataFrame({"g": dice.choice(list("abc"), rows), "h": dice.choice(["low", "high"], rows)})
    frame["u"], frame["v"] = dice.uniform(1, 9, (2, rows)).round(2)
    frame["k"], frame["s"] = dice.integers(8, 11, rows), dice.choice([0.1, 0.2, 0.5], rows)
    return frame.assign(y=(20 + frame.u * (frame.g == "b") + dice.normal(size=rows)).round(2))


def floats(values):
    return np.array(list(values), float)


def near(ours, theirs, rel=1e-7):
    assert floats(ours) == pytest.approx(np.ravel(theirs), rel=rel, abs=1e-9)


def theirs(formula, frame, **options):
    text = formula.replace("log(", "np.log(").replace("factor(", "C(").replace("^2)", "**2)").replace("^", "**")
    return (sm.WLS if options else sm.OLS).from_formula(text, frame, **options).fit()


def by_order(ours, want):
    """statsmodels puts its factors first, so coefficients are compared as sets."""
    near(sorted(floats(ours.coefficients)), sorted(want.params), 1e-6)
    near(sorted(floats(ours.standard_errors)), sorted(want.bse), 1e-6)


@pytest.mark.parametrize("seed", range(25))
def test_a_random_formula_agrees_with_statsmodels(seed):
    dice, frame = np.random.default_rng(seed), table((90, 700)[seed % 2], seed)
    parts = dice.permutation(["g", "h", "factor(k)", "u", ["v", "log(v)", "I(v^2)"][seed % 3]])[: dice.integers(1, 5)]
    right = parts[0] + "".join(f" {dice.choice(['+', '*']) if not k else '+'} {p}" for k, p in enumerate(parts[1:]))
    formula = f"{'log(y)' if seed % 5 == 0 else 'y'} ~ {right}{' - 1' * (seed % 4 == 3)}"
    weights = {"weights": frame.s} if seed % 3 == 1 else {}
    ours, want = (
        ep.fit(formula=formula, data=frame, weights="s" if weights else None),
        theirs(formula, frame, **weights),
    )
    near([ours.sse, ours.r_squared, ours.adjusted_r_squared], [want.ssr, want.rsquared, want.rsquared_adj])
    near(ours.predict(frame[:3]), want.fittedvalues[:3])
    near(ours.intervals(frame[:3]), want.get_prediction(frame[:3]).conf_int())
    if "- 1" not in formula:
        by_order(ours, want)


@pytest.mark.parametrize(
    "formula", ["y ~ g * h + u", "y ~ (g + h + factor(k))^2", "y ~ g + g:u", "log(y) ~ g + log(u)"]
)
def test_the_analysis_of_variance_and_its_certificate(formula, tmp_path):
    frame = table(150)
    ours, want = ep.fit(formula=formula, data=frame), theirs(formula, frame)
    rows, expected = ours.anova(), sm.stats.anova_lm(want)
    if formula != "y ~ g * h + u":  # where statsmodels takes the terms in another order
        near([x for row in rows[:-1] for x in row[1:]], expected[["df", "sum_sq", "F", "PR(>F)"]][:-1].values)
    near([sum(row.sum_of_squares for row in rows)], [want.centered_tss])
    ours.derivation().save(tmp_path / "fit.json")
    assert ep.verify(tmp_path / "fit.json") > 0


@pytest.mark.parametrize("key", ["gain_1", "degrees_2", "ratio_1", "nested_1", "p_values"])
def test_a_changed_analysis_is_refused(key, tmp_path):
    whole = json.loads(ep.fit(formula="y ~ g + u", data=table(30)).derivation().json())
    near(map(float, whole["answer"]["p_values"]), theirs("y ~ g + u", table(30)).pvalues)
    (whole["answer"][key] if key == "p_values" else whole["values"][key][0])[0] = "7"
    (tmp_path / "fit.json").write_text(json.dumps(whole | {"checksum": checksum(whole)}))
    with pytest.raises(ep.VerificationError):
        ep.verify(tmp_path / "fit.json")


def test_a_dependent_term_adds_no_degree():
    frame = table(40).assign(w=lambda t: 2 * t.k)
    found = ep.fit(formula="y ~ k + w + u", data=frame)
    assert [row.df for row in found.anova()] == [1, 0, 1, 37] and found.anova()[1].f is sp.nan
    assert found.intervals({"k": [9], "w": [1], "u": [2]})[0] is sp.nan
    assert found.intervals({"k": [9], "w": [18], "u": [2]})[0].is_finite


@pytest.mark.parametrize("formula", ["y ~ g + u", "y ~ g + log(u)"])
def test_influence_and_covariance(formula):
    frame = table(130)
    ours, want = ep.fit(formula=formula, data=frame), theirs(formula, frame)
    influence = want.get_influence()
    near(ours.covariance, want.cov_params().values)
    near(ours.leverage, influence.hat_matrix_diag)
    near(ours.studentized_residuals, influence.resid_studentized_internal)
    near(ours.cooks_distance, influence.cooks_distance[0])
    near(ours.intervals(frame[:2], "prediction", 0.9), want.get_prediction(frame[:2]).conf_int(obs=True, alpha=0.1))


@pytest.mark.parametrize(
    ("small", "large"),
    [("y ~ u", "y ~ g * u"), ("y ~ k", "y ~ factor(k)"), ("y ~ 1", "y ~ log(u)"), ("y ~ g", "y ~ 0 + g + u")],
)
def test_nested_fits(small, large, tmp_path):
    (frame := table(260)).to_csv(tmp_path / "t.csv")
    found = ep.compare(ep.fit(formula=small, data=frame), ep.fit(formula=large, data=tmp_path / "t.csv"))
    near([found.f, found.p, found.df], theirs(large, frame).compare_f_test(theirs(small, frame)))


@pytest.mark.parametrize(
    ("small", "rows", "cause"),
    [
        ("y ~ v", 60, "not contained"),
        ("v ~ u", 60, "same response"),
        ("y ~ u", 59, "rows"),
        ("y ~ log(u)", 60, "not contained"),
    ],
)
def test_fits_that_are_not_nested_are_refused(small, rows, cause):
    with pytest.raises(ep.InputError, match=cause):
        ep.compare(ep.fit(formula=small, data=table(60)[:rows]), ep.fit(formula="y ~ g + u", data=table(60)))


def test_several_degrees_are_tested_against_each_other(capsys, tmp_path):
    (frame := table(50)).to_csv(tmp_path / "t.csv")
    main(["fit", str(tmp_path / "t.csv"), "--x", "u", "--y", "y", "--degree", "1", "2"])
    f = theirs("y ~ u + I(u^2)", frame).compare_f_test(theirs("y ~ u", frame))[0]
    assert f"{f:.4g}" in next(line for line in capsys.readouterr().out.splitlines() if "degree 2 over 1" in line)


def test_levels_and_their_order():
    frame = table(60)
    assert ep.fit(formula="y ~ factor(k) + h", data=frame).terms == ["constant", "k[9]", "k[10]", "h[low]"]
    ordered = frame.assign(h=pd.Categorical(frame.h, ["low", "unused", "high"]), k=frame.k.astype("category"))
    assert ep.fit(x=["h", "k"], y="y", data=ordered).terms == ["constant", "h[high]", "k[9]", "k[10]"]
    polar = pl.DataFrame({"h": list(frame.h), "b": list(frame.k > 8), "y": list(frame.y)})
    assert ep.fit(formula="y ~ .", data=polar.cast({"h": pl.Enum(["low", "high"])})).terms[1:] == ["h[high]", "b[true]"]
    assert ep.fit(formula="y ~ . - g - h - s - k", data=frame).terms == ["constant", "u", "v"]
    with pytest.raises(ep.InputError, match="factor"):
        ep.fit(ordered.k, ordered.y)


def test_a_level_of_incomplete_rows_alone_is_dropped():
    frame = table(300).assign(y=lambda t: t.y.where(t.g != "a"))
    for formula in ("y ~ g", "log(y) ~ g"):
        assert ep.fit(formula=formula, data=frame).terms == ["constant", "g[c]"]


def test_a_level_may_first_appear_late_in_a_file(tmp_path):
    frame = table(30_000)
    frame.loc[29_990:, "g"] = "A late one"
    frame.to_csv(tmp_path / "t.csv", sep=";", decimal=",")
    by_order(ep.fit(formula="y ~ g * u", data=tmp_path / "t.csv"), theirs("y ~ g * u", frame))


def test_columns_are_named_and_transformed_in_one_way(tmp_path):
    (frame := table(40)).rename(columns={"u": "Load (kg)", "v": "bill depth"}).to_csv(path := tmp_path / "t.csv")
    want = theirs("y ~ log(u) + v", frame, weights=frame.s**-2)
    for model in (
        {"formula": "Y ~ log(`Load (kg)`) + bill depth"},
        {"x": ["log(Load (kg))", "bill depth"], "y": "y"},
        {"x": ["load (kg)", "bill depth"], "y": "y", "basis": "1, log(Load (kg)), `bill depth`"},
    ):
        found = ep.fit(**model, weights="1/s^2", data=path)
        near(found.coefficients, want.params)
        assert found.terms == ["constant", "log(Load (kg))", "bill depth"]


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("y ~ u^2", r"I\(u\^2\)"),
        ("y ~ u / v", "nest or divide"),
        ("y ~ log(g)", "is a factor"),
        ("y ~ nothing", "no column 'nothing'"),
        ("y ~ log(nothing)", "no column 'nothing'"),
        ("y ~ (u", "do not match"),
        ("y ~ u +", "missing"),
        ("y + u", "~"),
        ("y ~ 0", "nothing to fit"),
        ("g ~ u", "row 1, column 'g'"),
        ("y ~ poly(u, 2)", "no poly"),
        ("y ~ __import__('os')", "no column"),
        ("y ~ factor(y)", "levels"),
        ("y ~ stray", "row 8, column 'stray'.*about"),
        ("y ~ measured", "column 'measured'"),
        ("y ~ cased", "one level or two"),
        ("y ~ same", "one level"),
    ],
)
def test_a_formula_that_cannot_be_fitted_says_why(formula, cause):
    frame = table(400).assign(stray=lambda t: t.u.astype(str), measured="12 kg", same="only")
    frame.loc[7, "stray"], frame["cased"] = "about", ["Male", "male", "female", "female"] * 100
    with pytest.raises(ep.InputError, match=cause):
        ep.fit(formula=formula, data=frame)


@pytest.mark.parametrize("rows", [6, 3000])
def test_known_uncertainties(rows, tmp_path):
    frame = table(rows).assign(s=lambda t: np.random.default_rng(1).uniform(0.1, 1, rows).round(5))
    line, covariance = np.polyfit(frame.u, frame.y, 1, w=1 / frame.s, cov="unscaled")
    for found in (ep.fit(x="u", y="y", sigma="s", data=frame), ep.fit(frame.u, frame.y, sigma=frame.s)):
        near(found.covariance, covariance[::-1, ::-1])
        near([found.chi_squared], [(((frame.y - np.polyval(line, frame.u)) / frame.s) ** 2).sum()])
        near([found.confidence_intervals()[1, 1]], [line[0] + stats.norm.ppf(0.975) * covariance[0, 0] ** 0.5])
    found.derivation().save(tmp_path / "fit.json")
    assert ep.verify(tmp_path / "fit.json") > 0


def test_two_points_with_uncertainties_have_errors_and_zero_is_no_uncertainty():
    assert list(ep.fit([0, 1], [0, 1], sigma=[3, 4]).standard_errors) == [3, 5]
    for options in (
        {"x": [0, 1], "y": [0, 1], "sigma": [0, 1]},
        {"x": "u", "y": "y", "sigma": "s", "data": table(9).assign(s=0)},
    ):
        with pytest.raises(ep.InputError, match="positive"):
            ep.fit(**options)


def test_inverse_prediction_has_the_textbook_error():
    frame = table(12)
    found, want = ep.fit(frame.u, frame.y), theirs("y ~ u", frame)
    (a, b), spread = want.params, ((frame.u - frame.u.mean()) ** 2).sum()
    error = want.scale**0.5 / abs(b) * (1 / 2 + 1 / 12 + (21 - frame.y.mean()) ** 2 / (b * b * spread)) ** 0.5
    near(found.inverse_predict([20, 22]), [(21 - a) / b, error])


@pytest.mark.parametrize("basis", ["1, x", "1, log(x)"])
def test_a_ridge_can_leave_the_intercept_out(basis, tmp_path):
    frame = table(20)
    found = ep.fit(frame.u, frame.y, basis=basis, ridge=5, penalise_intercept=False)
    x = np.log(frame.u) if "log" in basis else frame.u
    slope = (x - x.mean()) @ frame.y / ((x - x.mean()) @ x + 5)
    near(found.coefficients, [frame.y.mean() - slope * x.mean(), slope])
    found.derivation(detail="full").save(tmp_path / "fit.json")
    assert ep.verify(tmp_path / "fit.json") > 0


@pytest.mark.parametrize("rows", [12, 150])
@pytest.mark.parametrize("other", ["x^2", "log(x)"])
def test_a_constant_in_the_span_centres_r_squared(rows, other, tmp_path):
    frame = table(rows)
    plain, hidden = (ep.fit(frame.u, frame.y, basis=f"{first}, x, {other}") for first in ("1", "x + 1"))
    near([hidden.r_squared, hidden.f_statistic], floats([plain.r_squared, plain.f_statistic]), 1e-14)
    hidden.derivation().save(tmp_path / "fit.json")
    assert ep.verify(tmp_path / "fit.json") > 0


def test_a_report_is_short_and_full_detail_keeps_the_fractions():
    frame = table(80)
    found = ep.fit(x="u", y="y", degree=5, data=frame)
    report = found.derivation().text()
    assert len(report.splitlines()) < 55 and report.count("estimate") == 1 and "/" not in report
    assert "normal equations" in found.derivation(detail="full").text()


def test_a_point_by_name_on_the_page_and_after_pickling():
    found = pickle.loads(pickle.dumps(ep.fit(formula="y ~ g + u", data=table(50), sigma="2*s")))
    value = found.predict({"g": ["b"], "u": [2.5]})[0]
    assert value == found.predict("g = B, u = 2.5") == found.predict(["b", 2.5])
    assert f"{float(value):.6g}" in found.derivation(at=["u=2.5, g=b"], interval="confidence").text()
    with pytest.raises(ep.InputError, match="no level 'z'"):
        found.predict(["z", 1])


def test_pictures_have_groups_bands_and_diagnostics():
    frame = table(60)
    found, want = ep.fit(formula="y ~ g * u", data=frame), theirs("y ~ g * u", frame)
    top = found.plot().axes[0]
    assert [text.get_text() for text in top.get_legend().get_texts()] == list("abc")
    edge = frame[frame.g == "a"].nsmallest(1, "u")
    band = top.collections[0].get_paths()[0].vertices
    near(np.unique(band[band[:, 0] == edge.u.iloc[0], 1]), want.get_prediction(edge).conf_int())
    pull = found.plot_diagnostics().axes[3].lines[0]
    near(pull.get_xdata(), want.get_influence().hat_matrix_diag[frame.g == "a"])
    near(pull.get_ydata(), want.get_influence().resid_studentized_internal[frame.g == "a"])


def test_with_known_uncertainties_every_test_is_the_same_test():
    frame = table(20)
    small, large = (ep.fit(formula=formula, data=frame, sigma="s") for formula in ("y ~ v", "y ~ v + k"))
    p = stats.chi2.sf(float(small.chi_squared - large.chi_squared), 1)
    near([large.p_values[2], large.anova()[1].p, ep.compare(small, large).p], [p] * 3)
    near([small.f_statistic], [float(small.t_values[1] ** 2)])
    with pytest.raises(ep.InputError, match="uncertainty of y or of log"):
        ep.fit(formula="log(y) ~ v", data=frame, sigma="s")


def test_a_new_reading_of_a_weighted_fit_needs_its_weight():
    frame = table(20)
    found, want = ep.fit(formula="y ~ u", data=frame, weights="s"), theirs("y ~ u", frame, weights=frame.s)
    mean = want.get_prediction(pd.DataFrame({"u": [1, 2]}))
    reach = stats.t.ppf(0.975, 18) * np.sqrt(mean.var_pred_mean + want.scale / np.array([2, 3]))
    near(found.intervals([1, 2], "prediction", weight=[2, 3])[:, 1], mean.predicted_mean + reach)
    with pytest.raises(ep.InputError, match="new-weight"):
        found.derivation(at=[1], interval="prediction")


@pytest.mark.parametrize("response", ["y", "log(y)"])
def test_an_empty_cell_is_fitted_and_not_predicted(response):
    frame = table(200).query("g != 'c' or h != 'low'")
    found = ep.fit(formula=f"{response} ~ g * h", data=frame)
    means = (np.log(frame.y) if "log" in response else frame.y).groupby([frame.g, frame.h]).mean()
    near([found.predict(["c", "high"])], [means["c", "high"]])
    assert found.predict(["c", "low"]) is sp.nan and "not determined" in found.derivation(at=["g=c, h=low"]).text()


def test_levels_that_look_like_something_else():
    def terms(column, formula="y ~ 0 + g"):
        return ep.fit(formula=formula, data=pd.DataFrame({"g": column, "y": [1, 2, 5, 7]})).terms

    assert terms(pd.array([True, False, None, True], "boolean")) == ["g[false]", "g[true]"]
    assert terms(pd.Categorical(["NA", "EU", "NA", "EU"])) == ["g[EU]", "g[NA]"]
    assert terms(["+", "-", "+", "-"]) == ["g[+]", "g[-]"]
    for column, formula, cause in (
        (["3.1", "3.10"] * 2, "y ~ factor(g)", "one level or two"),
        (["18-25", "26+"] * 2, "y ~ g", "factor"),
    ):
        with pytest.raises(ep.InputError, match=cause):
            terms(column, formula)


def test_a_rounded_model_has_the_digits_that_its_terms_cancel():
    years = np.arange(1960, 2020)
    found = ep.fit(years, (300 + 0.01 * (years - 1960) ** 2 + np.sin(years)).round(2), degree=4)
    assert f"{abs(float(found.coefficients[0])):.17g}".replace(".", "")[:14] in found.derivation().text().replace(
        ".", ""
    )


SITES = "site,dose,y\ncafé,1,3\nsouth,2,4\ncafé,3,7\nsouth,4,7\n"


@pytest.mark.parametrize(
    ("row", "cause"),
    [("Total,10,21", "looks like a total"), ("south.,5,9", "one level or two"), ("\uff53outh,5,9", "one level or two")],
)
def test_a_row_that_would_pass_for_a_new_level_is_questioned(row, cause):
    with pytest.raises(ep.InputError, match=cause):
        ep.fit(data=io.StringIO(SITES + row), formula="y ~ site + dose")


def test_an_accent_is_one_letter_however_it_is_encoded():
    one, other = (
        ep.fit(data=io.StringIO(f"{SITES}{site},5,9"), formula="y ~ site + dose") for site in ("café", "cafe\u0301")
    )
    assert one.coefficients == other.coefficients


@pytest.mark.parametrize("sigmas", [[0.1, 0.25, 0.3], [1 / 3, 0.7, 1e-3, 0.1 + 0.2], list(range(1, 40))])
def test_uncertainties_in_a_long_array_weigh_as_they_do_in_a_list(sigmas):
    dice = np.random.default_rng(5)
    x, y, sigma = dice.integers(50, size=600), dice.integers(99, size=600).astype(float), dice.choice(sigmas, 600)
    y[7] = np.nan
    found = ep.fit(x, y, sigma=sigma)
    expected = ep.fit(x.tolist(), y.tolist(), sigma=[ep.solve([[1]], [s]).x_hat[0] for s in sigma.tolist()])
    assert (found.coefficients, found.leverage, found.rows_left_out) == (expected.coefficients, expected.leverage, 1)


def test_a_long_table_leaves_out_rows_whose_derived_weight_is_zero():
    x = np.arange(900) % 7
    table = {"x": x, "y": np.arange(900) ** 2 % 11, "w": x**2}
    found, expected = (ep.fit(data=pd.DataFrame(table), x="x", y="y", weights=w) for w in ("x^2", "w"))
    assert (found.coefficients, found.rows_left_out) == (expected.coefficients, 129)


def test_a_tiny_t_has_a_p_value_of_one():
    assert float(ep.fit([-1, 0, 1], [1e-300, 1, 0]).p_values[1]) == 1
