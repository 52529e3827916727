"""Room codes: four letters that read unambiguously from across a room."""

import re
import secrets

# No vowels, so no words. No L or Q, which pass for I and O, and no V, which passes for U.
ALPHABET = "BCDFGHJKMNPRSTWXZ"
LENGTH = 4
# Letters outside the alphabet never match, which leaves words such as /sets free for other pages.
PATTERN = f"[{ALPHABET}{ALPHABET.lower()}]{{{LENGTH}}}"

# What people still read as rude once the vowels are gone.
RUDE = re.compile(
    "FCK|FKN|FKR|FKD|FFS|SHT|CNT|KNT|DCK|DKS|CCK|KKK|NGR|NGG|FGT|FGG|WTF|STF|TWT|BTCH|PSS|PRN|SCK|SXX|XXX"
    "|WNK|JZZ|RPD|RPST|RTRD|DMN|CRP|PNS|TTS|BSTD|BDSM|NZS|CHNK|SPZ|NSFW|GTF|MFR|SMD|CMS|DNG"
)


def is_well_formed(code: str) -> bool:
    return re.fullmatch(PATTERN, code) is not None


def draw() -> str:
    while RUDE.search(code := "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))):
        pass
    return code
