// A row that is added to the Table shows at once, and its form is free for the next. Rows are sent in turn.
{
  const unsent = [];
  const wordsOf = ({ outcome, options }) => [outcome.value, ...[...options.selectedOptions].map((option) => option.text)].join(" → ").replace(/^ → /, "");

  const sendRows = async (form) => {
    const { state, outcome, options } = form.elements;
    while (unsent.length) {
      const { row, values } = unsent[0];
      let isSaved;
      row.addEventListener("htmx:afterRequest", ({ detail }) => (isSaved = detail.xhr.status === 200));
      await htmx.ajax("POST", form.dataset.url, { source: row, target: "#row-refused", values }).catch(() => {});
      unsent.shift().row.remove();
      if (isSaved) continue;
      // The refused row goes back into the form, and what was typed after it is handed back.
      const later = unsent.splice(0).map((each) => each.row);
      handBack([...later.map((each) => each.textContent), wordsOf(form.elements)].filter(Boolean).join("\n"));
      for (const each of later) each.remove();
      outcome.value = values.outcome;
      for (const picker of [state, options]) picker.tomselect.setValue(values[picker.name], true);
    }
  };

  on("submit", "#new-row", (form, event) => {
    event.preventDefault();
    const { state, outcome, options } = form.elements;
    const values = { state: state.value, outcome: outcome.value, options: [...options.tomselect.items] };
    const row = Object.assign(document.getElementById("rows").insertRow(), { id: `unsent-${event.timeStamp}`.replace(".", "-"), className: "is-unsent" });
    Object.assign(row.insertCell(), { colSpan: 3, textContent: `${state.selectedOptions[0].text} › ${wordsOf(form.elements)}` });
    row.dataset.unsaved = outcome.value = "";
    options.tomselect.clear(true);
    outcome.focus();
    if (unsent.push({ row, values }) === 1) sendRows(form);
  });
}
