"""The analyst's arithmetic: spreads, the debt model, sizing, what-if, rating and capital.

A model says which row or band is which, once. All else is worked out afresh from the deal as it stands.
"""
