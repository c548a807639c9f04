// One cell of a table's input: reading its texts, and giving it others. studio/inputs/table.py describes the rows.
const cells = (() => {
  const controlOf = (cell) => cell.querySelector(":scope > :is(select, textarea, input)");
  const isDate = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);

  const keptFile = (reference) => {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", className: "form-check-input", value: reference, checked: true });
    const label = Object.assign(document.createElement("label"), { className: "check" });
    label.append(box, reference.replace(/ \[[0-9a-f]{16}\]$/, ""));
    return label;
  };

  // What is not on offer is kept too, so that it can be seen and mended.
  const choose = (select, texts, names) => {
    const picker = select.tomselect;
    if (picker) {
      picker.addOptions(texts.map((value) => ({ value, text: names[value] ?? value })));
      return picker.setValue(texts, true);
    }
    const options = texts.map((text) => [...select.options].find(({ value }) => value === text) ?? select.appendChild(new Option(names[text] ?? text, text)));
    if (select.multiple) select.append(...options);
    for (const option of select.options) option.selected = options.includes(option);
  };

  const write = (cell, texts, names) => {
    const control = controlOf(cell);
    const [text = ""] = texts;
    if (!control) return;
    if (control.matches("select")) return choose(control, texts, names);
    if (control.type === "file") {
      for (const old of cell.querySelectorAll(".check")) old.remove();
      return control.before(...texts.map(keptFile));
    }
    // A date's input blanks whatever else it is given, and a line drops line breaks.
    if (control.type === "date") cell.dataset.takesDates = "";
    if ("takesDates" in cell.dataset) control.type = !text || isDate(text) ? "date" : "text";
    if (text.includes("\n") && !control.matches("textarea")) control.replaceWith(Object.assign(document.createElement("textarea"), { className: control.className, ariaLabel: control.ariaLabel, value: text }));
    else control.value = text;
  };

  const read = (cell) => {
    const control = controlOf(cell);
    if (control.type === "file") return [...cell.querySelectorAll(":checked")].map(({ value }) => value);
    return (control.matches("select") ? [...control.selectedOptions] : [control]).map(({ value }) => value.trim()).filter(Boolean);
  };

  // The control that people use, which for a picker is not the select.
  const inputsOf = (cell) => [controlOf(cell), controlOf(cell)?.tomselect?.control_input].filter(Boolean);

  return { controlOf, inputsOf, read, write };
})();
