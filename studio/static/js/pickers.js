// Selects marked data-picker offer matches as you type, and can turn a typed name into something new.
{
  const NEW = "new:";

  const enhance = (select) => {
    const { creates, url, placeholder } = select.dataset;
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
      createFilter(text) {
        const wanted = text.trim().toLowerCase();
        return wanted && !Object.values(this.options).some((option) => option.text.toLowerCase() === wanted);
      },
      shouldLoad: () => Boolean(url),
      preload: url ? "focus" : false,
      load(query, found) {
        const address = new URL(url, location.href);
        address.searchParams.set("q", query);
        fetch(address)
          .then((answer) => answer.json())
          .then((offers) => found(offers.map(({ value, label, group }) => ({ value, text: label, group }))))
          .catch(() => {
            found();
            htmx.trigger(document.body, "toast", { message: "The matches could not be fetched.", error: true });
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
        loading: () => "",
      },
    });
    picker.control_input.addEventListener("keydown", (event) => {
      if (event.key === "Enter") event.preventDefault();
    });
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
}
