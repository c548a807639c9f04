// Selects marked data-picker offer matches as you type, and can turn a typed name into something new.
{
  const NEW = "new:";

  const enhance = (select) => {
    const { creates, url, placeholder } = select.dataset;
    const named = (text) => Object.values(picker.options).find((option) => option.text.toLowerCase() === text.trim().toLowerCase());
    const picker = new TomSelect(select, {
      plugins: select.multiple ? { remove_button: { title: "Remove" } } : {},
      placeholder,
      hidePlaceholder: true,
      maxOptions: 100,
      closeAfterSelect: true,
      refreshThrottle: 0,
      loadThrottle: 120,
      delimiter: "\u001f",
      dataAttr: null,
      create: Boolean(creates) && ((text) => ({ value: NEW + text.trim(), text: text.trim() })),
      createOnBlur: Boolean(creates),
      createFilter: (text) => text.trim() && !named(text),
      shouldLoad: () => Boolean(url),
      preload: url ? "focus" : false,
      load(query, found) {
        const address = new URL(url, location.href);
        address.searchParams.set("q", query);
        fetch(address)
          .then((answer) => answer.json())
          .then((offers) => {
            // Matches open a picker that has the focus, which late ones must not do once the choice is made.
            const { isFocused } = picker;
            picker.isFocused &&= picker.isOpen || Boolean(picker.control_input.value);
            found(offers.map(({ value, label, group }) => ({ value, text: label, group })));
            picker.isFocused = isFocused;
          })
          .catch(() => {
            found();
            htmx.trigger(document.body, "toast", { message: "The matches could not be fetched.", isError: true });
          });
      },
      onItemAdd() {
        this.setTextboxValue("");
      },
      render: {
        option: ({ text, group }, escape) =>
          `<div>${group ? `<span class="offer-group">${escape(group)}</span>` : ""}${escape(text)}</div>`,
        option_create: ({ input }, escape) => `<div class="create">Add ${escape(creates)} “${escape(input)}”</div>`,
        no_results: () => '<div class="no-results">No match</div>',
        loading: () => '<div class="no-results">Looking…</div>',
      },
    });
    // "HR" and Enter means a new group, though "Whoever decided HR check" matches too.
    const matchesInPassing = ({ id }) => id.startsWith("decider:") && !picker.options[id].text.toLowerCase().startsWith(picker.inputValue().toLowerCase());
    Object.defineProperty(picker.settings, "addPrecedence", { get: () => picker.currentResults.items.every(matchesInPassing) });
    picker.control_input.addEventListener("keydown", (event) => {
      if (event.key === "Enter") event.preventDefault();
    });
    // A name that is typed in full counts as chosen, whether or not Enter follows.
    picker.wrapper.addEventListener("blur", () => {
      const option = picker.control_input.value.trim() && named(picker.control_input.value);
      if (option) picker.addItem(option.value);
    }, true);
    // Keys that belong to an input method must not choose an option.
    picker.wrapper.addEventListener("keydown", (event) => event.isComposing && event.stopPropagation(), true);
    for (const name of ["aria-describedby", "aria-invalid"]) {
      if (select.hasAttribute(name)) picker.control_input.setAttribute(name, select.getAttribute(name));
    }
    select.setAttribute("aria-hidden", "true");
  };

  const enhanceAll = () => document.querySelectorAll("select[data-picker]:not(.tomselected)").forEach(enhance);
  enhanceAll();
  document.addEventListener("htmx:afterSwap", enhanceAll);
  document.addEventListener("htmx:beforeCleanupElement", ({ target }) => target.tomselect?.destroy());

  // Morphing leaves alone the picker that is in use and a row that is being saved. Other pickers are made anew.
  Idiomorph.defaults.callbacks.beforeNodeMorphed = (old, fresh) => {
    if (old.matches?.("tr.htmx-request") && fresh.parentElement?.matches("tbody")) return false;
    const picker = old.matches?.(".field") && old.querySelector(":scope > .tomselected")?.tomselect;
    if (picker && old.contains(document.activeElement)) return false;
    if (picker) picker.destroy();
    return true;
  };
  // A picker that sends its choice by itself is then ready for the next.
  document.addEventListener("htmx:beforeSend", ({ target }) => target.matches("[data-clears]") && target.tomselect.clear(true));
}
