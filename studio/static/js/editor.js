// The form of a part, in the side panel or in the dialog over it.
if (document.getElementById("panel")) {
  const panel = document.getElementById("panel");
  const dialog = document.getElementById("dialog");

  for (const name of ["input", "change", "rows-changed"]) {
    document.addEventListener(name, ({ target }) => {
      if (target.name || name === "rows-changed") target.closest(".editor")?.classList.add("is-changed");
    });
  }
  document.addEventListener("change", ({ target }) => {
    if (target.matches("[data-refreshes]")) answers.send(target.form.parentElement, `refresh:${target.name}`);
  });
  document.addEventListener("keydown", (event) => {
    const form = event.target.closest(".editor");
    if (!form?.querySelector("[data-sender]") || event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    for (const said of target.querySelectorAll("[data-sentence-for]")) {
      const sentence = said.closest("form").querySelector(`[data-sentence="${said.dataset.sentenceFor}"]`);
      if (sentence) sentence.textContent = said.textContent;
    }
  });

  // Tab scrolls only as far as a text area's caret, which can be behind the form's foot.
  document.addEventListener("keyup", ({ key, target }) => key === "Tab" && target.matches(".editor textarea") && target.scrollIntoView({ block: "nearest" }));

  let lastText;
  document.addEventListener("focusin", ({ target }) => target.matches(".editor :is([name=subject], [name=text])") && (lastText = target));
  const insert = (box, text) => {
    box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
    box.focus();
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };
  document.addEventListener("click", ({ target }) => {
    const placeholder = target.closest("[data-inserts]")?.dataset.inserts;
    if (placeholder) insert(lastText?.form === target.form && lastText.offsetParent ? lastText : target.form.elements.text, placeholder);
  });

  // A name that is typed before its form has arrived waits here.
  const early = document.getElementById("early-name");
  let askedFrom;
  document.addEventListener("name-expected", () => {
    [askedFrom, early.value] = [document.activeElement, ""];
    early.focus({ preventScroll: true });
  });
  for (const name of ["selection-kept", "htmx:sendError", "htmx:responseError"]) {
    document.addEventListener(name, () => document.activeElement === early && askedFrom.focus());
  }
  const takeEarlyName = (form) => {
    const box = form.querySelector("[autofocus]");
    if (early.value && box?.name === "label") insert(box, early.value);
    early.value = "";
  };

  // A form that is drawn again keeps its folds, scroll and focus. Another one starts at its top.
  let before;
  document.addEventListener("htmx:beforeSwap", ({ detail: { target, requestConfig } }) => {
    const focused = document.activeElement;
    if (target !== panel && target !== dialog) return;
    before = {
      form: target.querySelector(".editor"),
      open: [...target.querySelectorAll(".fold[open]")].map((fold) => fold.id),
      scroll: target.scrollTop,
      focused: target.contains(focused) && focused,
      takesFocus: focused === early || requestConfig.elt.dataset.takesFocus,
      added: String(requestConfig.parameters.do).match(/^add:(.+)/)?.[1],
      wasSave: requestConfig.verb === "post",
    };
  });
  const firstInputOfNewRow = (form, list) =>
    form.querySelector(`[data-rows="${list}"] > :last-child .row-body :is(input, select):not([type=hidden], [name$=join], .tomselected)`);
  const sameAgain = (focused) => {
    if (focused.matches("summary")) return document.getElementById(focused.parentElement.id)?.firstElementChild;
    return document.getElementById(focused.id);
  };
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    const form = (target === panel || target === dialog) && target.querySelector(".editor");
    if (!form || !before || form === before.form) return;
    const { focused, added, takesFocus, wasSave, open, scroll } = before;
    const isSame = form.dataset.place === before.form?.dataset.place;
    before = undefined;
    for (const id of isSame || wasSave ? open : []) document.getElementById(id)?.setAttribute("open", "");
    if (!isSame) document.querySelector("#board [aria-current]")?.scrollIntoView({ block: "nearest" });
    if (form.querySelector("[aria-invalid], [role=alert]")) return;
    target.scrollTop = isSame || wasSave ? scroll : 0;
    // In a narrow window the panel lies below the diagram.
    if (!isSame && target.getBoundingClientRect().top > innerHeight) target.scrollIntoView();
    // Someone who has gone on to another field meanwhile stays there.
    const newInput = added && (!focused || focused.matches("button")) && firstInputOfNewRow(form, added);
    const fallback = form.querySelector(".step.is-open select") || (isSame && focused && form.querySelector("[id$=-save]")) || form.querySelector("h2");
    const next = form.querySelector("[autofocus]") || (focused && sameAgain(focused)) || ((takesFocus || focused) && fallback);
    if (newInput) newInput.focus();
    else if (next) focusQuietly(next);
    if (target === panel) takeEarlyName(form);
  });

  // Actions and activities open over the form that uses them, which keeps what was typed.
  let opener;
  const mayClose = () => !dialog.querySelector(".is-changed") || confirm("Close this without saving it?");
  const close = () => {
    dialog.close();
    document.getElementById(opener.id)?.focus();
  };
  document.addEventListener("click", async ({ target }) => {
    if (target.closest("[data-closes]")) close();
    if (!target.closest("[data-opens]")) return;
    opener = target.closest("[data-opens]");
    if (opener.dataset.for) htmx.trigger(document.body, "name-expected");
    await htmx.ajax("GET", opener.dataset.opens, { source: dialog, target: dialog, swap: "innerHTML" });
    if (!dialog.firstElementChild) return;
    dialog.showModal();
    dialog.querySelector("[name=label]").focus();
    takeEarlyName(dialog);
  });
  dialog.addEventListener("cancel", (event) => {
    event.preventDefault();
    if (mayClose()) close();
  });
  dialog.addEventListener("close", () => dialog.open || dialog.replaceChildren());
  document.addEventListener("part-saved", ({ detail }) => {
    close();
    if (detail.is_new) {
      const { tomselect } = document.getElementById(opener.dataset.for);
      tomselect.addOption({ value: detail.value, text: detail.label });
      tomselect.addItem(detail.value, true);
      tomselect.updateOriginalInput({ silent: true });
    }
    answers.send(panel, detail.is_new ? "refresh:" : "keep");
  });
}
