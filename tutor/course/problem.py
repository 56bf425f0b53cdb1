"""The files that authors write: problems and lessons. docs/authoring.md describes each field."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct, field

Shape: TypeAlias = Literal["line", "curve", "hump", "funnel", "outlier", "skewed"]
Size: TypeAlias = Annotated[int, Meta(ge=4, le=200)]
Rho: TypeAlias = Annotated[float, Meta(ge=-0.95, le=0.95)]


class _Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Claim(_Table, frozen=True, kw_only=True):
    """One option of a choice. It is right always, or `when` a condition holds, or never."""

    text: str
    right: bool = False
    when: str = ""
    reply: str = ""
    misconception: str = ""


class Scene(_Table, frozen=True, kw_only=True):
    """The data, and what is said and shown about them. From a tuple, each variant picks one."""

    title: str = ""
    data: str | tuple[str, ...] = ()
    rows: tuple[tuple[float, float], ...] = ()
    x: str | None = None
    y: str | None = None
    transform_x: str | None = None
    transform_y: str | None = None
    vary: bool | None = None
    n: Size | tuple[Size, ...] = ()
    rho: Rho | tuple[Rho, ...] = ()
    shape: Shape | tuple[Shape, ...] = ()
    require: tuple[str, ...] = ()
    at: float | None = None
    observed: float | None = None
    given: tuple[str, ...] = ()
    text: str = ""
    show: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()


class Part(Scene, frozen=True, kw_only=True):
    """One question. Only a lesson's screen has data of its own."""

    ask: str = ""
    formula: str = ""
    read: str = ""
    flaw: str = ""
    options: tuple[Claim, ...] = ()
    question: str = ""
    hint: str = ""
    after: str = ""
    reveal: tuple[str, ...] = ()
    # In a lesson: the skill that it teaches, and whether it asks for a guess before the result.
    skill: str = ""
    predict: bool = False


KINDS = ("ask", "formula", "read", "flaw", "options")


class Problem(Scene, frozen=True, kw_only=True):
    format: Literal[1] = 1
    skill: str
    parts: Annotated[tuple[Part, ...], Meta(min_length=1)] = field(name="part")
    # Slips that this problem is the best one to follow up.
    aims: tuple[str, ...] = ()


class Skill(_Table, frozen=True, kw_only=True):
    name: str
    title: str
    idea: str
    needs: tuple[str, ...] = ()
    # Answers for these in `tutor quiz` count towards the skill.
    quantities: tuple[str, ...] = ()


class Lesson(_Table, frozen=True, kw_only=True):
    format: Literal[1] = 1
    title: str
    recap: str
    skills: Annotated[tuple[Skill, ...], Meta(min_length=1)] = field(name="skill")
    screens: Annotated[tuple[Part, ...], Meta(min_length=1)] = field(name="screen")


class Misconception(_Table, frozen=True, kw_only=True):
    claim: str
    reply: str


def screen_as_problem(lesson: Lesson, index: int) -> Problem:
    """A screen is a problem with one part, on real data unless it says otherwise."""
    screen = lesson.screens[index]
    scene = {name: getattr(screen, name) for name in Scene.__struct_fields__}
    own = {name: getattr(screen, name) for name in Part.__struct_fields__ if name not in scene}
    scene["vary"] = bool(screen.vary)
    return Problem(**scene, skill=screen.skill or lesson.skills[0].name, parts=(Part(**own),))
