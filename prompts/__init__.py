"""Every word that a model is told: Jinja templates, and the default personas.

May import the library, which is handed these and never imports them.
"""

from pathlib import Path

from tieout.strategy.prompting import FILTERS
from tieout.templates import Templates

PROMPTS = Templates(Path(__file__).parent, **FILTERS)
DEFAULT_PERSONAS = Path(__file__).with_name("personas.yaml")
