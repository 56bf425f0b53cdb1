"""Which --ask each --at and --observed goes with, from the order in which they were typed."""

from collections.abc import Mapping, Sequence

import click

from tutor.errors import InputError

Values = list[str]


class Ordered(click.Command):
    """click gathers the values of each option apart, so this notes how they were interleaved."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        *_, order = self.make_parser(ctx).parse_args([*args])
        ctx.meta["order"] = [parameter.name for parameter in order]
        return super().parse_args(ctx, args)


def _after_each_ask(name: str, values: Sequence[str]) -> list[Values]:
    groups: list[Values] = [[]]
    remaining = iter(values)
    for each in click.get_current_context().meta["order"]:
        if each == "ask":
            groups.append([])
        elif each == name:
            groups[-1].append(next(remaining))
    before, first, *others = groups
    if before and others and any([first, *others]):
        raise InputError(f"Put each --{name} after the --ask that it belongs to.")
    return [before + first, *others]


def _nearest(groups: Mapping[int, Values], place: int) -> Values:
    """A part's own values, or else the last before it, or else the first after it."""
    filled = [index for index, values in groups.items() if values]
    earlier = [index for index in filled if index <= place]
    return groups[earlier[-1] if earlier else filled[0]] if filled else []


def parts(
    ask: Sequence[str], at: Sequence[str], observed: Sequence[str]
) -> list[tuple[str, Values, Values]]:
    own_x, own_y = _after_each_ask("at", at), _after_each_ask("observed", observed)
    xs = [_nearest(dict(enumerate(own_x)), place) for place in range(len(ask))]
    # An observed Y is shared only between parts that are at the same X.
    ys = [
        _nearest({index: y for index, y in enumerate(own_y) if xs[index] == x}, place)
        for place, x in enumerate(xs)
    ]
    return [*zip(ask, xs, ys, strict=True)]
