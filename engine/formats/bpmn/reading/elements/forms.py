"""The variables that an element sets, as its form or its output mapping declares them."""

from itertools import product, starmap
from xml.etree.ElementTree import Element

from engine.formats.bpmn.graph import MODEL, Declared, attribute

_NAMED_BY = {
    "formProperty": ("variable", "id"),  # Activiti, Flowable
    "formField": ("id",),  # Camunda 7
    "outputParameter": ("name",),
    "output": ("target",),  # Camunda 8
}


def declared_in(element: Element) -> dict[str, Declared]:
    extensions = element.findall(f"{{{MODEL}}}extensionElements//*")
    results = product((element, *extensions), ("resultVariable", "resultVariableName"))
    declared = {name: Declared() for name in starmap(attribute, results) if name}
    for each in extensions:
        names = filter(None, map(each.get, _NAMED_BY.get(each.tag.rpartition("}")[2], ())))
        read_only = each.get("writable") == "false" or each.find(".//{*}constraint[@name='readonly']") is not None
        if (name := next(names, None)) and not read_only:
            label = each.get("label") or (each.get("name", "") if each.get("id") else "")
            choices = tuple(filter(None, (value.get("id", "").strip() for value in each.findall("{*}value"))))
            declared[name] = Declared(" ".join(label.split()), choices)
    return declared
