// The form of a part, in the side panel or in the dialog over it.
if (document.getElementById("panel")) {
  const panel = document.getElementById("panel");
  const dialog = document.getElementById("dialog-form");

  on("input change rows-changed", ".editor", (form, { target, type }) => {
    if (target.name || type === "rows-changed") form.classList.add("is-changed");
  });
  on("change", "[data-refreshes]", ({ form, name }) => answers.send(form.parentElement, `refresh:${name}`));

  // Whatever draws the Form tab's preview again keeps its state and person.
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (!detail.path.startsWith(location.pathname) && !detail.path.startsWith(location.origin + location.pathname)) return;
    for (const { name, value } of document.querySelectorAll("#form-view select")) detail.parameters[name] = value;
  });
  // An answer to an earlier choice would take the later one back.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const { elt, parameters } = detail.requestConfig;
    if (elt.id === "form-view" && [...elt.querySelectorAll("select")].some(({ name, value }) => parameters[name] !== value)) detail.shouldSwap = false;
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    for (const said of target.querySelectorAll("[data-sentence-for]")) {
      const sentence = said.closest("form").querySelector(`[data-sentence="${said.dataset.sentenceFor}"]`);
      if (sentence) sentence.textContent = said.textContent;
    }
  });

  // Tab scrolls only as far as a text area's caret, which can be behind the form's foot.
  on("keyup", ".editor textarea", (box, { key }) => key === "Tab" && box.scrollIntoView({ block: "nearest" }));

  let lastText;
  on("focusin", ".editor :is([name=subject], [name=text])", (box) => (lastText = box));
  on("click", "[data-inserts]", ({ form, dataset }) => {
    const box = form.elements[dataset.into] ?? (lastText?.form === form && lastText.offsetParent ? lastText : form.elements.text);
    box.focus();
    insertText(box, dataset.inserts);
  });

  // A form that is drawn again keeps its folds, scroll and focus. Another one starts at its top.
  let before;
  document.addEventListener("htmx:beforeSwap", ({ detail: { target, requestConfig } }) => {
    if (target !== panel && target !== dialog) return;
    before = {
      form: target.querySelector(".editor"),
      open: [...target.querySelectorAll(".fold[open]")].map((fold) => fold.id),
      scroll: target.scrollTop,
      focused: target.contains(document.activeElement) && document.activeElement,
      takesFocus: requestConfig.elt.dataset.takesFocus,
      staysPut: requestConfig.elt.dataset.staysPut,
      wasSave: requestConfig.verb === "post",
    };
  });
  // In a narrow window the panel lies below the diagram, which must not scroll away from someone who works on it.
  const isStacked = () => getComputedStyle(panel.parentElement).display === "flex";
  const sameAgain = (focused) => {
    if (focused.matches("summary")) return document.getElementById(focused.parentElement.id)?.firstElementChild;
    return document.getElementById(focused.id);
  };
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    const form = (target === panel || target === dialog) && target.querySelector(".editor");
    if (!form || !before || form === before.form) return;
    const { focused, takesFocus, staysPut, wasSave, open, scroll } = before;
    const isSame = form.dataset.place === before.form?.dataset.place;
    before = undefined;
    for (const id of isSame || wasSave ? open : []) document.getElementById(id)?.setAttribute("open", "");
    if (!isSame && !(staysPut && isStacked())) document.querySelector("#board [aria-current]")?.scrollIntoView({ block: "nearest" });
    if (form.querySelector("[aria-invalid], [role=alert]")) return;
    target.scrollTop = isSame || wasSave ? scroll : 0;
    if (!isSame && !staysPut && target.getBoundingClientRect().top > innerHeight) target.scrollIntoView();
    const fallback = form.querySelector(".step.is-open select") || (isSame && focused && form.querySelector("[id$=-save]")) || form.querySelector("h2");
    const next = form.querySelector("[data-focus-first]") || (focused && sameAgain(focused)) || ((takesFocus || focused) && fallback);
    if (next && !naming.isUnderWay()) focusQuietly(next.tomselect?.control_input ?? next);
  });
  panel.querySelector("[data-focus-first]")?.focus();
}
