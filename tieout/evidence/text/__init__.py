"""What is written, whatever it means: Markdown's marks, sentences, figures, units and dates.

It imports only the vocabulary.
"""
