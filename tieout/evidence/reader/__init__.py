"""The reader: a model says where each figure comes from and judges each sentence, and code verifies what it says.

Start at `read`. `numbered` is the text as the model sees it, `excerpts` the sources, and `reply` its answer.
"""
