// The selection, the side panel and its dialog, on the tabs where a process is designed.
if (document.getElementById("board")) {
  const panel = document.getElementById("panel");
  const dialog = document.getElementById("dialog");
  const board = () => document.getElementById("board");

  const isChanged = () => Boolean(panel?.querySelector(".is-changed"));
  const mayLeave = () => !isChanged() || confirm("You have changes that are not saved. Leave them?");
  // Whatever the person asks for next overtakes a load that is under way, whose answer would be out of date.
  let loader;
  const load = (url, target) => {
    loader?.remove();
    loader = document.body.appendChild(document.createElement("span"));
    htmx.ajax("GET", url, { source: loader, target, swap: target === "#panel" ? "innerHTML" : "none" });
  };
  document.addEventListener("htmx:beforeRequest", ({ target }) => {
    if (target !== loader && !target.matches("[data-in-background], #stage")) loader?.remove();
  });
  const urlOf = (place) => {
    const url = new URL(location.href);
    url.searchParams.set("at", place);
    url.searchParams.delete("page");
    return url.href;
  };

  // Selecting
  let wasSelectedByKey = false;
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-selects]");
    if (!panel || !link || link.pathname !== location.pathname || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (!mayLeave()) return;
    wasSelectedByKey = event.detail === 0;
    dialog.close();
    load(link.href, "#panel");
  });
  document.addEventListener("place-chosen", ({ detail }) => {
    if (!document.querySelector(".workspace-design")) location.href = urlOf(detail.place).replace(/\/tests\?/, "/design?");
    else if (mayLeave()) load(urlOf(detail.place), "#panel");
  });
  document.addEventListener("htmx:confirm", (event) => {
    if (event.target.matches("[data-leaves], #undo, #redo") && !mayLeave()) event.preventDefault();
  });
  addEventListener("beforeunload", (event) => isChanged() && event.preventDefault());

  document.addEventListener("draft-reversed", ({ detail }) => {
    const staysHere = !detail.place.includes(":") === Boolean(document.querySelector(".workspace-design"));
    load(panel && staysHere ? urlOf(detail.place) : location.href, panel ? "#panel" : "#board");
  });
  document.addEventListener("verdict", ({ detail }) => {
    // A call that is under way brings the news along by itself.
    const isBusy = document.querySelector(".htmx-request:not([data-in-background], #stage)");
    if (detail.has_news && document.querySelector(".canvas") && !isBusy) load(location.href, "#board");
  });

  // Editing
  for (const name of ["input", "change", "rows-changed"]) {
    document.addEventListener(name, ({ target }) => {
      if (target.name || name === "rows-changed") target.closest(".editor")?.classList.add("is-changed");
    });
  }
  const refresh = (form, because = "") => {
    const refresher = form.querySelector("[data-refresher]");
    refresher.setAttribute("hx-vals", JSON.stringify({ do: `refresh:${because}` }));
    htmx.trigger(refresher, "refresh");
  };
  document.addEventListener("change", ({ target }) => target.matches("[data-refreshes]") && refresh(target.form, target.name));
  document.addEventListener("htmx:configRequest", ({ target, detail }) => {
    if (target.closest(".editor.is-changed")) detail.parameters.changed = "1";
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    for (const said of target.querySelectorAll("[data-sentence-for]")) {
      const sentence = said.closest("form").querySelector(`[data-sentence="${said.dataset.sentenceFor}"]`);
      if (sentence) sentence.textContent = said.textContent;
    }
  });

  let lastText;
  document.addEventListener("focusin", ({ target }) => target.matches(".editor :is([name=subject], [name=text])") && (lastText = target));
  document.addEventListener("click", ({ target }) => {
    const placeholder = target.closest("[data-inserts]")?.dataset.inserts;
    if (placeholder) {
      const box = lastText?.form === target.form && lastText.offsetParent ? lastText : target.form.elements.text;
      box.setRangeText(placeholder, box.selectionStart, box.selectionEnd, "end");
      box.focus();
      box.dispatchEvent(new Event("input", { bubbles: true }));
    }
    if (target.closest("[data-resends]")) htmx.trigger(target.closest("tr"), "change");
  });

  // A form that is drawn again keeps its folds, scroll and focus. Another one starts at its top.
  let before;
  document.addEventListener("htmx:beforeSwap", ({ detail: { target, requestConfig } }) => {
    const focused = document.activeElement;
    if (target !== panel && target !== dialog) return;
    before = {
      place: target.querySelector(".editor")?.dataset.place,
      open: [...target.querySelectorAll(".fold[open]")].map((fold) => fold.id),
      scroll: target.scrollTop,
      focused: target.contains(focused) && focused.id,
      inPicker: Boolean(focused.closest(".ts-control")),
      added: String(requestConfig.parameters.do).match(/^add:(.+)/)?.[1],
      wasSave: requestConfig.verb === "post",
    };
  });
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    const form = (target === panel || target === dialog) && target.querySelector(".editor");
    if (!form || !before) return;
    const isSame = form.dataset.place === before.place;
    for (const id of isSame || before.wasSave ? before.open : []) document.getElementById(id)?.setAttribute("open", "");
    if (!form.querySelector("[aria-invalid], [role=alert]")) {
      target.scrollTop = isSame ? before.scroll : 0;
      const added = before.added && form.querySelector(`[data-rows="${before.added}"] > :last-child .row-body :is(input, select):not([type=hidden], [name$=join], .tomselected)`);
      const next = added || form.querySelector("[autofocus]") || (before.focused && document.getElementById(before.focused));
      if (!(isSame && before.inPicker && !added)) (next || ((wasSelectedByKey || before.focused) && form.querySelector("h2")) || null)?.focus({ preventScroll: !added });
    }
    if (!isSame) board().querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    [before, wasSelectedByKey] = [undefined, false];
  });
  board().querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });

  // Actions and activities open over the form that uses them, which keeps what was typed.
  let opener;
  document.addEventListener("click", async ({ target }) => {
    if (target.closest("[data-closes]")) dialog.close();
    if (!target.closest("[data-opens]")) return;
    opener = target.closest("[data-opens]");
    await htmx.ajax("GET", opener.dataset.opens, { source: dialog, target: dialog, swap: "innerHTML" });
    if (dialog.firstElementChild) dialog.showModal();
  });
  dialog.addEventListener("close", () => dialog.open || dialog.replaceChildren());
  document.addEventListener("part-saved", ({ detail }) => {
    dialog.close();
    const select = document.getElementById(opener.dataset.for);
    if (detail.is_new) {
      select.tomselect.addOption({ value: detail.value, text: detail.label });
      select.tomselect.addItem(detail.value, true);
      select.tomselect.updateOriginalInput({ silent: true });
    }
    refresh(panel.querySelector(".editor"));
  });
} else {
  document.addEventListener("draft-reversed", () => location.reload());
}
