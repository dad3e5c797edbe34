"""The languages that LaBSE was trained on, which the subword table and the encoder can read."""

_CODES = """
af am ar as az be bg bn bo bs ca ceb co cs cy da de el en eo es et eu fa fi fil fr fy ga gd gl gu ha
haw he hi hmn hr ht hu hy id ig is it ja jv ka kk km kn ko ku ky la lb lo lt lv mg mi mk ml mn mr ms
mt my nb ne nl ny or pa pl pt ro ru rw si sk sl sm sn so sq sr st su sv sw ta te tg th tk tr tt ug
uk ur uz vi wo xh yi yo zh zu
"""
READABLE = frozenset(_CODES.split())
"""Under the codes of `Pair.in_flores`."""
