// A table's input. Its rows are drawn from its one hidden input, and every change is written back there.
const rows = (() => {
  // By row: its texts by column. One that has only its defaults, and that nobody has touched, has none.
  const held = new WeakMap();
  const holderOf = (table) => table.firstElementChild;
  const bodyOf = (table) => table.querySelector("ol");
  const of = (table) => [...bodyOf(table).children];
  const cellsOf = (row) => [...row.querySelectorAll("[data-column]")];
  const defaultsOf = (table) => JSON.parse(table.dataset.defaults);
  const textsOf = (row) => held.get(row) ?? defaultsOf(row.closest("[data-table]"));
  const focusIn = (row) => focusQuietly(focusablesIn(row).find((each) => each.closest(".cell")));

  const label = (row) => {
    const number = row.querySelector(".entry-number").textContent;
    for (const cell of cellsOf(row)) {
      for (const input of cells.inputsOf(cell)) input.ariaLabel = say("%(column)s in row %(row)s", { column: cell.dataset.label, row: number });
    }
    const words = {
      ".grip": say("Move row %(row)s with the arrow keys", { row: number }),
      "[data-row=up]": say("Move row %(row)s up", { row: number }),
      "[data-row=down]": say("Move row %(row)s down", { row: number }),
      "[data-row=remove]": say("Remove row %(row)s", { row: number }),
    };
    for (const [selector, text] of Object.entries(words)) row.querySelector(selector).ariaLabel = text;
  };
  const renumber = (table) => of(table).forEach((row, index) => {
    const number = row.querySelector(".entry-number");
    if (number.textContent === String(index + 1)) return;
    number.textContent = index + 1;
    label(row);
  });

  // A picker is costly, so a row gets its pickers only as it comes near the screen.
  const wake = (row) => {
    nearby.unobserve(row);
    const selects = [...row.querySelectorAll("[data-later-picker]:not([data-picker])")];
    for (const select of selects) select.dataset.picker = "";
    if (!selects.length) return;
    document.dispatchEvent(new Event("pickers-added"));
    label(row);
  };
  const nearby = new IntersectionObserver((seen) => seen.forEach(({ isIntersecting, target }) => isIntersecting && wake(target)), { rootMargin: "400px" });

  const fill = (row, texts, names = {}) => {
    const byColumn = new Map(Object.entries(texts)); // Every object has a `constructor`, and so may a table.
    for (const cell of cellsOf(row)) cells.write(cell, byColumn.get(cell.dataset.column) ?? [], names);
  };
  const put = (row, texts, names) => {
    held.set(row, texts);
    fill(row, textsOf(row), names);
  };

  const append = (table, texts, names) => {
    const row = document.importNode(table.lastElementChild.content.firstElementChild, true);
    const isUntouched = !Object.keys(texts ?? {}).length;
    for (const control of row.querySelectorAll("[name]")) control.removeAttribute("name");
    for (const select of row.querySelectorAll("[data-picker]")) {
      select.dataset.laterPicker = "";
      delete select.dataset.picker;
      nearby.observe(row);
    }
    fill(row, isUntouched ? defaultsOf(table) : texts, names);
    if (!isUntouched) held.set(row, texts);
    return bodyOf(table).appendChild(row);
  };

  const save = (table) => {
    const all = of(table).map((row) => held.get(row) ?? {});
    while (all.length && !Object.keys(all.at(-1)).length) all.pop();
    holderOf(table).value = all.length ? JSON.stringify(all) : "";
    if (table.closest("[data-guarded]")) table.dataset.unsaved = "";
    holderOf(table).dispatchEvent(new Event("input", { bubbles: true }));
  };

  // `undo` takes back what was just done, and is on offer until anything else is.
  const undos = new WeakMap();
  const changed = (table, news = "", undo = null) => {
    undos.set(table, undo);
    table.querySelector(".rows-input-news").textContent = news;
    table.querySelector("[data-rows-do=undo]").hidden = !undo;
    renumber(table);
    save(table);
  };

  // Where every column has a default, a row says something without being touched.
  const isAllDefaults = (table) => JSON.parse(table.dataset.columns).every(([key, , , , , , isTyped]) => !isTyped || Object.hasOwn(defaultsOf(table), key));

  const fitting = new ResizeObserver((seen) => requestAnimationFrame(() => {
    for (const { target: table } of seen) {
      const head = table.querySelector(".rows-input-head");
      table.classList.remove("is-stacked");
      table.classList.toggle("is-stacked", head.scrollWidth > head.clientWidth);
    }
  }));

  const parsed = (text) => {
    try {
      return [...JSON.parse(text)];
    } catch {
      return [];
    }
  };
  const draw = (table, names = {}) => {
    bodyOf(table).replaceChildren();
    for (const texts of parsed(holderOf(table).value)) {
      // Files that were chosen in a form which is gone are now only names, as a dry run has them.
      for (const key of Object.keys(texts).filter((key) => key.endsWith("+"))) {
        (texts[key.slice(0, -1)] ??= []).push(...texts[key]);
        delete texts[key];
      }
      append(table, texts, names);
    }
    if (!of(table).length && !isAllDefaults(table)) append(table);
    of(table).slice(0, 20).forEach(wake);
    renumber(table);
    fitting.observe(table);
  };

  on("input change", "[data-column]", (cell, { target }) => {
    if (target.closest(".ts-wrapper")) return;
    const [row, table, key, control] = [cell.parentElement, cell.closest("[data-table]"), cell.dataset.column, cells.controlOf(cell)];
    const texts = { ...textsOf(row), [key]: cells.read(cell) };
    if (control.type === "file") {
      texts[`${key}+`] = [...control.files].map((file) => file.name);
      control.name = control.files.length ? holderOf(table).name : "";
    }
    // Leaving a cell says `change` again, which must not take away an undo or ask the server.
    if (JSON.stringify(texts) === JSON.stringify(held.get(row))) return;
    held.set(row, texts);
    changed(table);
  });
  on("focusin", ".entry", (row) => row.nextElementSibling && wake(row.nextElementSibling));
  on("rows-changed", "[data-table]", (table) => changed(table));

  const add = (table) => {
    const row = append(table, isAllDefaults(table) ? defaultsOf(table) : undefined);
    wake(row);
    changed(table);
    focusIn(row);
    row.scrollIntoView({ block: "nearest" });
  };
  on("click", "[data-rows-do=add]", (button) => add(button.closest("[data-table]")));
  on("click", "[data-rows-do=undo]", (button) => {
    const table = button.closest("[data-table]");
    const row = undos.get(table)();
    changed(table);
    if (row?.isConnected) focusIn(row);
    else table.querySelector("[data-rows-do=add]").focus();
  });
  on("click", "[data-row]", (button) => {
    const [row, table] = [button.closest(".entry"), button.closest("[data-table]")];
    const { previousElementSibling: above, nextElementSibling: below } = row;
    if (button.dataset.row === "remove") {
      const news = say("Row %(row)s is removed.", { row: of(table).indexOf(row) + 1 });
      row.remove();
      ((below ?? above)?.querySelector("[data-row=remove]") ?? table.querySelector("[data-rows-do=add]")).focus();
      return changed(table, news, () => bodyOf(table).insertBefore(row, below));
    }
    // The neighbour moves, so that the focus stays where it is.
    if (button.dataset.row === "up" && above) row.after(above);
    if (button.dataset.row === "down" && below) row.before(below);
    changed(table);
  });

  // As in a spreadsheet, Enter goes down a row. It must never send a form that is half filled in.
  on("keydown", ".cell > input:not([type=file])", (input, event) => {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const [cell, row] = [input.parentElement, input.closest(".entry")];
    const next = event.shiftKey ? row.previousElementSibling : row.nextElementSibling;
    if (next) cells.controlOf(cellsOf(next)[cellsOf(row).indexOf(cell)]).focus();
    else if (!event.shiftKey && held.get(row)) add(row.closest("[data-table]"));
  });

  return { append, cellsOf, changed, draw, held, of, put };
})();
