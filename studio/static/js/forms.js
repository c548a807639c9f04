// Fields that show only for some choices, rows that can be removed, and focus on what needs it.
{
  document.addEventListener("change", ({ target }) => {
    for (const field of target.form?.querySelectorAll(`[data-shown-by="${CSS.escape(target.name)}"]`) ?? []) {
      field.hidden = !field.dataset.shownFor.split(" ").includes(target.value);
    }
  });

  document.addEventListener("click", ({ target }) => {
    const row = target.closest("[data-removes-row]")?.closest(".row-item");
    if (!row) return;
    const list = row.parentElement;
    row.remove();
    list.nextElementSibling?.focus();
    list.dispatchEvent(new Event("rows-changed", { bubbles: true }));
  });

  // The second click of a double click can land on the next form, whose button for the next state is in the same place.
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("form[data-once] button")) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);

  const focusFirstError = (root) => {
    const wrong = root.querySelector("[aria-invalid], [data-invalid] input, .notice-error[role=alert]");
    for (let fold = wrong; (fold = fold?.parentElement.closest("details")); ) fold.open = true;
    if (!wrong) return;
    typeAhead.focus(wrong.tomselect?.control_input ?? wrong, focusQuietly);
    (wrong.closest(".field") ?? wrong).scrollIntoView({ block: "center" });
  };
  focusFirstError(document);
  document.addEventListener("htmx:afterSettle", ({ target, detail }) => detail.xhr?.status >= 400 && focusFirstError(target));
}
