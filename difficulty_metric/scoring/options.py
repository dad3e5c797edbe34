"""Settings in a metric's name, as in 'bleu:tok=intl,case=lc'. The keys are sacreBLEU's."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from difficulty_metric.errors import InputError
from difficulty_metric.scoring.definition import Definition, Settings


def preset(
    base: Definition,
    name: str,
    title: str,
    named_settings: Mapping[str, Sequence[str]],
    other_names: str = "",
) -> Definition:
    """A metric of sacreBLEU's with other settings, under a name of their own.

    It is computed only when it is asked for, and shares its base's calibration and atlas effects.
    """
    return Definition(
        name,
        direction=base.direction,
        other_names=other_names,
        scale=base.scale,
        usual_range=base.usual_range,
        limits=base.limits,
        tool=base.tool,
        units=base.units,
        can_be_under_one_percent=base.can_be_under_one_percent,
        calibrated_as=base.name,
        variant=lambda settings: base.variant(settings) or base.name,
        counts_words=base.counts_words,
        unusual_settings=base.unusual_settings,
        title=title,
        named_settings=named_settings,
    )


def with_options(base: Definition, options: str) -> Definition:
    """The definition of 'BASE:OPTIONS'. Every spelling of the same options gets the same name."""
    settings = _parse(options, base)
    written = ",".join(f"{key}={value}" for key, value in sorted(settings.items()))
    name = f"{base.name}:{written}"
    title = f"{base.title} ({written.replace(',', ', ')})"
    chosen = {key: [value] for key, value in settings.items()}
    if base.named_settings:
        return replace(
            base, name=name, title=title, named_settings={**base.named_settings, **chosen}
        )
    return preset(base, name, title, chosen)


def _parse(options: str, base: Definition) -> Settings:
    assert base.tool
    settings: dict[str, str] = {}
    for option in re.split(r"[,|]", options.lower()):
        key, _, value = map(str.strip, option.replace(":", "=").partition("="))
        if key not in base.tool.options:
            raise InputError(
                f"{base.name} has no option {key!r}. Write {base.name}:KEY=VALUE,KEY=VALUE, "
                f"with the keys {', '.join(base.tool.options)}."
            )
        choices = base.tool.options[key]
        choices = [c for c in choices if c in base.named_settings.get(key, choices)]
        if _without_number(value) not in map(_without_number, choices):
            raise InputError(f"In {base.name}, {key} is {' or '.join(choices)}, not {value!r}.")
        if settings.setdefault(key, value) != value:
            raise InputError(f"{base.name}:{options} has two values for {key}. Remove one.")
    return settings


def _without_number(value: str) -> str:
    """sacreBLEU writes a smoothing value with two decimals, and any such value will do.

    >>> _without_number("floor[0.10]")
    'floor[]'
    """
    return re.sub(r"\[\d+\.\d\d\]$", "[]", value)
