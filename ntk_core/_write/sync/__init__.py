"""Making the store match a set of documents. `run.py` has the order of the steps.

survey.py   What is stored, and which of the incoming documents are plainly the same as that.
plan.py     What is to become of each of the others. Nothing has been written up to here.
apply.py    The writes: narrow first, then add, and delete last.
"""
