// A form that follows what is typed. The server works everything out. Its answer is only painted round the inputs,
// and never into them, so no caret, keystroke, chosen file or open syllable is ever disturbed.
{
  const PAUSE = 80;
  // Half a date or a number is no mistake, so the input in use gets a new problem only after a longer pause.
  const PATIENCE = 900;
  const forms = new WeakMap();
  let problems = 0;

  const set = (element, name, value) => element && element[name] !== value && (element[name] = value);
  const ownError = (field) => field.querySelector(":scope > .field-error");

  // `note` is the problem as it stands, if it does. Gives the new one.
  const tell = (note, text, inputs, place) => {
    if (!note && !text) return null;
    const now = note ?? Object.assign(document.createElement("div"), { className: "field-error", id: `problem-${++problems}`, role: "alert" });
    for (const input of inputs) {
      const others = (input.getAttribute("aria-describedby") ?? "").split(" ").filter((id) => id && id !== now.id);
      input.setAttribute("aria-describedby", [text && now.id, ...others].filter(Boolean).join(" "));
      input.ariaInvalid = text ? "true" : null;
    }
    if (!text) return now.remove();
    set(now, "textContent", text);
    if (!note) place(now);
    return now;
  };

  const paint = (box, { fields, others }, isPatient) => {
    // A blank is no mistake until the form has been sent.
    const problemOf = ({ problem, missing }, around, note) =>
      (missing && !("refused" in box.dataset)) || (isPatient && !note && around.contains(document.activeElement)) ? "" : problem;
    const mark = (around, inputs, { required = false, value = "" }) => {
      set(around.querySelector(":scope > [data-required], :scope > * > [data-required]"), "hidden", !required);
      set(around.querySelector(":scope > [data-value]"), "textContent", value);
      for (const input of inputs) if (input.type !== "file") set(input, "ariaRequired", required ? "true" : null);
    };
    for (const field of box.querySelectorAll("[data-key]")) {
      const state = fields[field.dataset.key];
      if (!state) continue;
      set(field, "hidden", Boolean(state.hidden));
      const table = field.querySelector("[data-table]");
      const inputs = table ? [] : [...field.querySelectorAll("input:not([type=checkbox]), select, textarea")];
      mark(field, inputs, state);
      for (const [index, row] of table && state.rows ? rows.of(table).entries() : []) {
        for (const cell of rows.cellsOf(row)) {
          const own = state.rows[index]?.[cell.dataset.column] ?? {};
          mark(cell, cells.inputsOf(cell), { required: "alwaysRequired" in cell.dataset, ...own });
          cell.toggleAttribute("data-filled", Boolean(own.required) && !own.missing);
          cell.note = tell(cell.note, problemOf(own, cell, cell.note), cells.inputsOf(cell), (note) => row.lastElementChild.append(note));
          if (cell.note && ownError(field)?.textContent.includes(own.problem)) delete field.dataset.refusal;
        }
      }
      // What only sending could find stays until its field is changed.
      if (state.problem && ownError(field)?.textContent.includes(state.problem)) delete field.dataset.refusal;
      if ("refusal" in field.dataset) continue;
      table?.removeAttribute("data-invalid");
      const help = field.querySelector(":scope > .field-help");
      tell(ownError(field), problemOf(state, field, ownError(field)), inputs, (note) => field.insertBefore(note, help));
    }
    for (const heading of box.querySelectorAll(".form-section")) set(heading, "hidden", !heading.querySelector("[data-key]:not([hidden])"));
    const rest = box.querySelector("[data-other-problems]");
    const untold = others.filter((text) => ![...box.parentElement.querySelectorAll(".notice-error")].some((each) => each.textContent.includes(text)));
    tell(rest.firstElementChild, sentences(untold), [], (note) => rest.append(note));
  };

  // Files are not sent for this, but a field counts as filled once one is chosen.
  const typedIn = (box) => {
    const body = new FormData();
    for (const input of box.querySelectorAll("[name]:not(.cell *)")) {
      const { name, type, value, checked, files, selectedOptions } = input;
      const texts = files ? [...files].map((file) => file.name) : selectedOptions ? [...selectedOptions].map((option) => option.value) : type !== "checkbox" || checked ? [value] : [];
      for (const text of texts) body.append(name, text);
    }
    body.append("live", "1");
    return body;
  };

  // Nothing may move between the press of a button and its release.
  let released = Promise.resolve();
  addEventListener("pointerdown", () => {
    released = new Promise((done) => {
      for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => setTimeout(done), { once: true });
      setTimeout(done, 1000);
    });
  }, true);

  // One question is under way at a time. Its answer is dropped if anything was typed meanwhile.
  const follow = async (box) => {
    const form = forms.get(box);
    if (form.isAsking) return;
    const { changes } = Object.assign(form, { isAsking: true });
    const answer = await post(box.dataset.live, typedIn(box)).then((sent) => sent.json()).catch(() => null);
    await released;
    form.isAsking = false;
    if (changes !== form.changes) return follow(box);
    box.classList.remove("is-behind");
    box.classList.toggle("is-unanswered", !answer);
    if (!answer) return;
    paint(box, answer, true);
    form.timer = setTimeout(() => released.then(() => changes === form.changes && paint(box, answer, false)), PATIENCE);
  };

  const changed = (box) => {
    const form = forms.get(box);
    form.changes += 1;
    box.classList.add("is-behind");
    clearTimeout(form.timer);
    form.timer = setTimeout(() => follow(box), PAUSE);
  };
  on("input change", "[data-live] [data-key]", (field, { target, type }) => {
    const isRepeat = type === "change" && target.matches("textarea, input[type=text]");
    if (!target.name || isRepeat) return;
    delete field.dataset.refusal;
    changed(field.closest("[data-live]"));
  });
  // For a script that has put values into inputs.
  on("restored", "form", (form) => {
    for (const table of form.querySelectorAll("[data-table]")) rows.draw(table);
    form.querySelectorAll("[data-live]").forEach(changed);
  });

  // The page comes with its first answer. Morphing may have emptied a table, or brought another answer.
  const begin = () => {
    const answers = [...document.querySelectorAll("[data-first-answer]")].map((box) => [box, JSON.parse(box.dataset.firstAnswer)]);
    const names = Object.assign({}, ...answers.flatMap(([, { fields }]) => Object.values(fields).map((state) => state.names)));
    for (const table of document.querySelectorAll("[data-table]:not([data-drawn])")) {
      table.dataset.drawn = "";
      rows.draw(table, names);
    }
    for (const [box, answer] of answers) {
      delete box.dataset.firstAnswer;
      forms.set(box, { changes: 0 });
      paint(box, answer, false);
    }
  };
  begin();
  for (const name of ["htmx:afterSwap", "htmx:oobAfterSwap"]) document.addEventListener(name, begin);
  // Going back to a page brings back what its inputs held.
  addEventListener("pageshow", () => {
    if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") document.querySelectorAll("[data-live]").forEach(changed);
  });
}
