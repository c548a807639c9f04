// The keyboard in the Library. The list is one stop for Tab, and the arrow keys walk it.
// Choosing an item leads to its form, and Escape leads back to the list and on to the search.
{
  const first = (...selectors) => selectors.map((selector) => document.querySelector(selector)).find(Boolean);

  walkByArrowKeys("#find, #found a");
  on("keydown", "#item, #found", ({ id }, { key }) => {
    if (key === "Escape") (id === "item" ? first("#found [aria-current]", "#find") : first("#find")).focus();
  });

  const showSelected = () => {
    const [item, list] = [first("#found [aria-current]"), first("#found")];
    const below = item && item.offsetTop - list.scrollTop;
    if (below < 0 || below > list.clientHeight - item?.offsetHeight) list.scrollTop += below - list.clientHeight / 2;
  };
  showSelected();

  // The box that has the focus is not redrawn, and would go on counting as typed into.
  const markAsSaved = (box, sent) => box.value === sent[box.name] && isTypedInto(box) && (box.defaultValue = box.value);

  document.addEventListener("htmx:afterSettle", ({ detail: { requestConfig, xhr } }) => {
    const asker = requestConfig?.elt;
    if (xhr?.status !== 200) return;
    showSelected();
    if (asker.id === "adding-child") first("#child-name").value = "";
    else if (asker.id === "wording") markAsSaved(document.activeElement, requestConfig.parameters);
    else if (asker.matches("a:not(.tabs a), #adding")) first("#item-name", "#name")?.focus();
  });
}
