"""What a message to the credit chat asks for: by rules where the wording is plain, else by one short model call.

May import the credit desk's records and the model.
"""

from tieout.credit.intents.detector import detect
from tieout.credit.intents.reading import Reading, Wish

__all__ = ["Reading", "Wish", "detect"]
