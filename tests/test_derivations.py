from dataclasses import replace

import pytest

import tutor
from tests.calculator import gives
from tests.support import command
from tutor.algebra.printing import as_ascii, as_unicode
from tutor.stats import notation
from tutor.stats.derivation import arguments, prove, relation


def spoiled(argument):
    """The argument up to each line in turn, with the last side of that line made wrong."""
    for index, stage in enumerate(argument.stages):
        for place, line in enumerate(stage.lines):
            chain = relation(line)
            for side in range(1, len(chain.sides)):
                sides = [as_ascii(each) for each in chain.sides]
                sides[side] += " - 1/n" if "<" in chain.signs[side - 1] else " + 3*n"
                text = sides[0] + "".join(
                    f" {s} {e}" for s, e in zip(chain.signs, sides[1:], strict=True)
                )
                wrong = replace(stage, lines=(*stage.lines[:place], text))
                earlier = [each for each in argument.stages[:index] if ">=" in "".join(each.lines)]
                yield text, replace(argument, stages=(*earlier, wrong))


@pytest.mark.parametrize("name", arguments())
def test_each_spoiled_line_fails_its_proof(name):
    prove(arguments()[name])
    for text, argument in spoiled(arguments()[name]):
        with pytest.raises(tutor.Disagreement, match="could not prove") as error:
            prove(argument)
        assert text in str(error.value)


@pytest.mark.parametrize(
    "line",
    [
        "sum(x) = n*xbar + (n - 3)*(n - 4)*(n - 5)*(n - 6)",  # true for a few n
        "diff(Q, a) = -3*sum(y - a - b*x)",  # true only at the minimum
        "abs(r) = r",
    ],
)
def test_a_line_that_is_only_sometimes_true_is_not_proved(line):
    argument = arguments()["slope"]
    with pytest.raises(tutor.Disagreement):
        prove(replace(argument, stages=(replace(argument.stages[0], lines=(line,)),)))


@pytest.mark.parametrize("name", ["se_r", "se_slope", "se_mean", "r_squared", "ss_partition"])
def test_the_last_line_must_be_the_graph_s_formula(name, monkeypatch):
    argument = arguments()[name]
    result = relation(argument.stages[-1].lines[-1]).sides[0].name
    wrong = relation("Sxy/n").sides[0]
    monkeypatch.setattr(
        "tutor.stats.derivation.definition",
        lambda n: wrong if n == result else notation.definition(n),
    )
    with pytest.raises(tutor.Disagreement, match="another formula"):
        prove(argument)


@pytest.mark.parametrize("name", arguments())
def test_the_figures_go_in(name):
    rows = tutor.Sample([1, 2, 4, 7, 9], [8.1, 6.2, 6.5, 1.9, 2.3])
    for source in (tutor.load("prairie"), rows):
        derivation = tutor.derive(name, source, at=3)
        steps = derivation.to_dict()["steps"]
        assert all(
            gives(line, s["arithmetic"][-1], 5) for s in steps for line in s["arithmetic"][:-1]
        )
        assert (
            steps
            and max(len(line.replace("\u0304", "")) for line in str(derivation).splitlines()) <= 80
        )


@pytest.mark.parametrize("name", arguments())
def test_what_is_printed_reads_back_as_itself(name):
    for stage in arguments()[name].stages:
        for line in map(relation, stage.lines):
            for printer in (as_ascii, as_unicode):
                assert printer.relation(relation(printer.relation(line))) == printer.relation(line)


def test_what_rests_on_the_model_says_so():
    for name, argument in arguments().items():
        lines = " ".join(
            [*(line for s in argument.stages for line in s.lines), *argument.let.values()]
        )
        assert ("E(" in lines or "Var(" in lines) == ("Assumption:" in str(tutor.derive(name))), (
            name
        )


def test_derive_lists_the_derivations_and_corrects_a_typo():
    assert all(name in command("derive").out for name in arguments())
    assert "Did you mean ss_partition?" in command("derive ss_partiton").err
    assert "needs sxx" in command("derive slope --summary n=9,r=0.5").err
