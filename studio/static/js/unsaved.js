// What is typed into a form marked data-guarded="ITS NAME" is never lost without a word. When something else draws the
// page again, the text goes back into the form of that name. Before the page is left, the person is asked.
// data-unsaved marks a form that holds something unsaved which its boxes do not give away.
const unsaved = (() => {
  const STORED = "unsaved";
  const boxesOf = (form) => [...form.querySelectorAll(TEXT_BOX)].filter((box) => box.name && !/hidden|password/.test(box.type));
  const guarded = () => [...document.querySelectorAll("[data-guarded]")];
  const isAny = () => Boolean(document.querySelector("[data-unsaved], .editor.is-changed")) || typedBeside().length > 0;
  const mayLeave = () => !isAny() || confirm(say("You have changes that are not saved. Leave them?"));

  const typedBeside = (sender) =>
    guarded().filter((form) => form !== sender).flatMap((form) =>
      boxesOf(form).filter(isTypedInto).map(({ name, value }) => ({ form: form.dataset.guarded, name, value })));
  const putBack = (texts) => {
    for (const { form, name, value } of texts) {
      const box = guarded().filter((each) => each.dataset.guarded === form).flatMap(boxesOf).find((each) => each.name === name);
      if (box && !isTypedInto(box)) box.value = value;
      unfoldAround(box);
      if (!box) handBack(value);
    }
  };

  document.addEventListener("htmx:confirm", (event) => event.target.matches("a[href]") && !mayLeave() && event.preventDefault());
  document.addEventListener("htmx:beforeSwap", ({ detail: { xhr, requestConfig: { elt, verb } } }) => {
    const isSent = verb === "post" && xhr.status < 400;
    const texts = elt.matches("a[href]") ? [] : typedBeside(isSent && elt.closest("[data-guarded]"));
    xhr.addEventListener("loadend", () => putBack(texts));
  });

  // When a post leads to a whole new page, the other forms' texts wait in the tab's storage.
  let isPosting = false;
  const carryOver = (sender) => {
    isPosting = true;
    if (guarded().length) sessionStorage.setItem(STORED, JSON.stringify(typedBeside(sender.closest("[data-guarded]"))));
  };
  addEventListener("submit", ({ target, defaultPrevented }) => !defaultPrevented && target.matches("main [method=post]") && carryOver(target));
  document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr, requestConfig: { elt, verb } } }) => {
    if (verb === "post" && xhr.getResponseHeader("HX-Redirect")) carryOver(elt);
  });
  addEventListener("beforeunload", (event) => {
    if (isPosting ? document.querySelector(".editor.is-changed") : isAny()) event.preventDefault();
    isPosting = false;
  });
  putBack(JSON.parse(sessionStorage.getItem(STORED) ?? "[]"));
  sessionStorage.removeItem(STORED);

  return { mayLeave };
})();
