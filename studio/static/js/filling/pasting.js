// Cells from a spreadsheet. The server reads them, since it knows how the reader writes numbers and dates.
{
  const read = (table, text, first) => {
    const body = new FormData();
    const people = table.querySelector("template").content.querySelector("[data-url]:not([data-url=''])") ? { people: 1 } : {};
    for (const entry of Object.entries({ text, first, columns: table.dataset.columns, ...people })) body.append(...entry);
    return post(table.dataset.pasteUrl, body).then((answer) => answer.json());
  };

  // Cells go over those from `cell` on. With headings, or with no cell, they are new rows.
  const paste = async (table, text, cell) => {
    const start = cell?.closest(".entry");
    table.ariaBusy = "true";
    const pasted = await read(table, text, start ? rows.cellsOf(start).indexOf(cell) : 0).catch(({ message }) => void toast(message, { isError: true }));
    table.ariaBusy = null;
    if (!pasted) return false;
    const all = rows.of(table);
    const isInPlace = start?.isConnected && !pasted.has_headings;
    const from = isInPlace ? all.indexOf(start) : all.findLastIndex((row) => rows.held.get(row)) + 1;
    const defaults = JSON.parse(table.dataset.defaults);
    const fresh = isInPlace ? pasted.rows : pasted.rows.filter((texts) => Object.values(texts).flat().length);
    const steps = fresh.map((texts, index) => {
      const old = all[from + index];
      const was = old && rows.held.get(old);
      // In a new row, a blank cell leaves the default.
      const given = Object.fromEntries(Object.entries(texts).filter(([, cell]) => was || cell.length));
      const merged = was || Object.keys(given).length ? { ...(was ?? defaults), ...given } : undefined;
      if (old) rows.put(old, merged, pasted.names);
      const row = old ?? rows.append(table, merged, pasted.names);
      return () => (old ? rows.put(row, was) : row.remove());
    });
    rows.changed(table, say("Rows pasted: %(count)s", { count: steps.length }), () => (steps.forEach((undo) => undo()), start));
    if (pasted.left_out) toast(pasted.left_out, { stays: true });
    return true;
  };

  document.addEventListener("paste", (event) => {
    const input = document.activeElement;
    const [cell, text] = [input.closest("[data-column]"), event.clipboardData.getData("text/plain")];
    const isCells = text.includes("\t") || (text.trim().includes("\n") && !input.matches("textarea"));
    if (!cell || !isCells) return;
    event.preventDefault();
    event.stopPropagation();
    paste(cell.closest("[data-table]"), text, cell);
  }, true);

  // A phone has no keys for pasting into a menu or a date, so there is a box too.
  const showBox = (table, isShown) => {
    const [button, box] = [table.querySelector("[data-rows-do=paste]"), table.querySelector(".rows-input-paste")];
    button.ariaExpanded = String(isShown);
    box.hidden = !isShown;
    (isShown ? box.lastElementChild : button).focus();
  };
  on("click", "[data-rows-do=paste]", (button) => showBox(button.closest("[data-table]"), button.ariaExpanded !== "true"));
  on("input", ".rows-input-paste textarea", async (box, { inputType, data }) => {
    const table = box.closest("[data-table]");
    const isPaste = inputType === "insertFromPaste" || /[\t\n]/.test(data ?? "");
    if (!isPaste || !(await paste(table, box.value))) return;
    box.value = "";
    showBox(table, false);
  });
}
