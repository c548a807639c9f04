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

  const focusQuietly = (input) => {
    const { settings } = input.closest(".ts-wrapper").previousElementSibling.tomselect;
    settings.openOnFocus = false;
    input.focus({ preventScroll: true });
    settings.openOnFocus = true;
  };

  const enhanceAll = () => document.querySelectorAll("select[data-picker]:not(.tomselected)").forEach(enhance);
  enhanceAll();

  // htmx gives the focus back by id, but a picker's input does not exist until it is enhanced.
  let focusedId;
  document.addEventListener("htmx:beforeSwap", () => (focusedId = document.activeElement.closest(".ts-control") && document.activeElement.id));
  document.addEventListener("htmx:afterSettle", () => {
    const input = document.activeElement === document.body && focusedId && document.getElementById(focusedId);
    if (input) focusQuietly(input);
  });
  document.addEventListener("htmx:afterSwap", enhanceAll);
  document.addEventListener("htmx:beforeCleanupElement", ({ target }) => target.tomselect?.destroy());
}
