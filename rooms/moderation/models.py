from django.core.exceptions import ValidationError
from django.db import models


class BlockedWord(models.Model):
    word = models.CharField(max_length=40, unique=True)
    anywhere = models.BooleanField(
        "also inside longer words",
        default=False,
        help_text="Leave this off if the letters can turn up in a real name, as “ass” does in Hassan.",
    )

    class Meta:
        ordering = ["word"]

    def __str__(self) -> str:
        return self.word

    def clean(self) -> None:
        """The filter reads only letters, so it would never match 1488, and would take h8 for h."""
        if self.word and (any(map(str.isdigit, self.word)) or not any(map(str.isalpha, self.word))):
            raise ValidationError(
                {"word": "Spell it in letters. Digits that stand for letters are caught too."}
            )
