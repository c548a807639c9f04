from engine.definition.fields.text import TextField
from engine.messages import say


class LongTextField(TextField):
    type_name = "long_text"
    type_label = say("Long text")
    noun = say("a long text field")
