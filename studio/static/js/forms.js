// Fields that show only for some choices, rows that can be added and removed, and focus on what needs it.
{
  document.addEventListener("change", ({ target }) => {
    for (const field of target.form?.querySelectorAll(`[data-shown-by="${CSS.escape(target.name)}"]`) ?? []) {
      field.hidden = !field.dataset.shownFor.split(" ").includes(target.value);
    }
  });

  on("click", "[data-removes-row]", (button) => {
    const list = button.closest("[data-rows]");
    button.parentElement.remove();
    list.nextElementSibling?.focus();
    list.dispatchEvent(new Event("rows-changed", { bubbles: true }));
  });

  // A row is copied from the blank one after its button, so it is there at once however slow the link.
  on("click", "[data-adds-row]", (button) => {
    const list = button.previousElementSibling;
    const number = Math.max(-1, ...[...list.children].map((row) => Number(row.dataset.item.split("-").at(-1)))) + 1;
    list.insertAdjacentHTML("beforeend", button.nextElementSibling.innerHTML.replaceAll(`${list.dataset.rows}-NUMBER`, `${list.dataset.rows}-${number}`));
    list.dispatchEvent(new Event("rows-changed", { bubbles: true }));
    focusablesIn(list.lastElementChild.querySelector(".row-body")).find((each) => !each.closest(".join")).focus();
  });

  // The second click of a double click can land on the next form, whose button for the next state is in the same place.
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("form[data-once] button")) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);

  on("keydown", ".editor:has([data-sender]), .comment-form", (form, event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });

  const focusFirstError = (root) => {
    const wrong = root.querySelector("[aria-invalid], [data-invalid] input, .notice-error[role=alert]:not(#row-refused *)");
    if (!wrong) return;
    unfoldAround(wrong);
    focusQuietly(wrong.tomselect?.control_input ?? wrong);
    (wrong.closest(".field") ?? wrong).scrollIntoView({ block: "center" });
  };
  focusFirstError(document);
  document.addEventListener("htmx:afterSettle", ({ target, detail }) => detail.xhr?.status >= 400 && focusFirstError(target));
}
