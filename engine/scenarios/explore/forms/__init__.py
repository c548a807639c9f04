"""Fields that follow one another: by a calculation, a `shown_when`, a `required` or a range.

The `tied` ones are variables like any other, and what an edit can make of them is one `relation` between their classes
before and after. A computed field is free among the classes that its `results` can have, which can only add runs. So
in a search the step takes a form as given, and a run gets `real_data` only when it is played.
"""
