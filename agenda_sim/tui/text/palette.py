"""The colours of the UI, for dark and light themes. Nothing is told by colour alone."""

from dataclasses import dataclass

from textual.color import Color, Gradient
from textual.theme import Theme


@dataclass(frozen=True, eq=False)
class Palette:
    """The colours of one theme, by what they stand for."""

    paper: str
    text: str
    muted: str
    faint: str
    agent: str
    target: str
    curriculum: str
    curriculum_faint: str
    trail: str
    rival: str
    good: str
    bad: str
    ramp: Gradient

    @property
    def racers(self) -> tuple[str, str]:
        """The colours of the two sides of a race."""
        return self.agent, self.rival

    @property
    def curves(self) -> tuple[str, ...]:
        """Colours for several curves on one chart."""
        return self.target, self.agent, self.curriculum, self.trail, self.bad, self.text

    def level(self, share: float) -> str:
        """The colour of a value that is `share` of the way from the lowest to the highest."""
        return self.ramp.get_color(share).hex

    def on(self, background: str) -> str:
        """A colour for text on `background`."""
        return "#10141c" if Color.parse(background).brightness > 0.5 else "#ffffff"

    def theme(self, name: str, panel: str, dark: bool) -> Theme:
        """The same colours for Textual's own widgets."""
        return Theme(
            name,
            primary=self.agent,
            secondary=self.curriculum,
            accent=self.target,
            foreground=self.text,
            background=self.paper,
            surface=self.paper,
            panel=panel,
            success=self.good,
            error=self.bad,
            dark=dark,
            variables={
                "footer-background": panel,
                "footer-key-foreground": self.agent,
                "rival": self.rival,
            },
        )


DARK = Palette(
    paper="#0f141c",
    text="#d8dee9",
    muted="#8792a5",
    faint="#3a4556",
    agent="#4fd6ff",
    target="#ffd23f",
    curriculum="#a08cec",
    curriculum_faint="#5f5496",
    trail="#ff8fb8",
    rival="#ffa057",
    good="#5be37d",
    bad="#ff7a6b",
    ramp=Gradient.from_colors("#5560b5", "#2f93b0", "#3fc380", "#e6ee5a", quality=24),
)
LIGHT = Palette(
    paper="#fbfaf7",
    text="#222a35",
    muted="#5f6b7c",
    faint="#bcc3ce",
    agent="#0077a8",
    target="#a86a00",
    curriculum="#7a55d6",
    curriculum_faint="#ab98e2",
    trail="#d1337a",
    rival="#c2520a",
    good="#16803a",
    bad="#c5362a",
    ramp=Gradient.from_colors("#d9a441", "#5aa857", "#1f8594", "#2b3a8f", quality=24),
)
THEMES = (DARK.theme("agenda-dark", "#1b2330", True), LIGHT.theme("agenda-light", "#e9e8e3", False))
