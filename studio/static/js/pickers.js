// Selects marked data-picker offer matches as you type, and can turn a typed name into something new.
{
  const NEW = "new:";
  // What is in brackets counts as one letter, so that a country's regions keep their order.
  const lengthOf = (name) => name.replace(/ \(.*/, "(").length;
  // Every typed word must be there. Short names, and those that begin with a word, come first.
  const scorer = (typed) => {
    const words = foldForSearch(typed).split(/\s+/).filter(Boolean);
    return ({ text, alias = "" }) => {
      const names = [text, alias].map(foldForSearch);
      const scores = words.map((word) => Math.max(...names.map((name) => name.includes(word) && word.length / lengthOf(name) + name.startsWith(word) / 2)));
      return scores.includes(0) ? 0 : scores.reduce((sum, score) => sum + score, 1);
    };
  };

  const addingWords = (creates, name) => ({
    state: say("Add state “%(name)s”", { name }),
    group: say("Add group “%(name)s”", { name }),
    qualifier: say("Add qualifier “%(name)s”", { name }),
    person: say("Add person “%(name)s”", { name }),
  })[creates] ?? say("Add “%(name)s”", { name });

  const matchesOf = async (url, query) => {
    const address = new URL(url, location.href);
    address.searchParams.set("q", query);
    const offers = await fetch(address).then((answer) => answer.json()).catch(() => void toast(say("The matches could not be fetched."), { isError: true }));
    return offers?.map(({ label, ...more }) => ({ text: label, ...more }));
  };

  // A form is sent only once the choices that wait for their matches are made.
  let choices;
  addEventListener("submit", (event) => {
    if (!event.target.querySelector("[data-choosing]")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    choices.then(() => event.target.requestSubmit(event.submitter));
  }, true);

  const enhance = (select) => {
    const { creates, url, placeholder } = select.dataset;
    const named = (text) => Object.values(picker.options).find((option) => [option.text, option.alias || option.text].some((name) => name.toLowerCase() === text.trim().toLowerCase()));
    const picker = new TomSelect(select, {
      plugins: select.multiple ? { remove_button: { title: say("Remove") } } : {},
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
      searchField: ["text", "alias"],
      score: scorer,
      // Not `preload`, whose empty search can come after the first keys, and then takes the place of theirs.
      onFocus() {
        if (url) this.load(this.inputValue());
      },
      async load(query, found) {
        const options = await matchesOf(url, query);
        // Matches open a picker that has the focus, which late ones must not do once the choice is made.
        const { isFocused } = picker;
        picker.isFocused &&= picker.isOpen || Boolean(picker.control_input.value);
        found(options);
        picker.isFocused = isFocused;
      },
      onItemAdd(value) {
        if (!this.control.dataset.choosing) this.setTextboxValue("");
        // Beside Anyone, a narrower choice would change nothing. Only the requester is not among them.
        if (!["anyone", "requester"].includes(value) && "narrows" in select.dataset) this.removeItem("anyone");
      },
      render: {
        option: ({ text, group, alias }, escape) =>
          `<div>${alias || group ? `<span class="offer-group">${escape(alias || group)}</span>` : ""}${escape(text)}</div>`,
        option_create: ({ input }, escape) => `<div class="create">${escape(addingWords(creates, input))}</div>`,
        no_results: (_, escape) => `<div class="no-results">${escape(say("No match"))}</div>`,
        loading: (_, escape) => `<div class="no-results">${escape(say("Looking…"))}</div>`,
      },
    });
    // On opening, it would focus itself once more a moment later, and so open again after a quick choice.
    const focus = picker.focus.bind(picker);
    picker.focus = () => (picker.isOpen && picker.isFocused) || focus();
    // "HR" and Enter means a new group, though "Whoever decided HR check" matches too.
    const matchesInPassing = (id, text) => picker.options[id].about === "state" && !picker.options[id].text.toLowerCase().startsWith(text.toLowerCase());
    Object.defineProperty(picker.settings, "addPrecedence", { get: () => picker.currentResults.items.every(({ id }) => matchesInPassing(id, picker.inputValue())) });
    // Without its matches, a user's name would be taken for a new group's, or for nothing. So the text waits for them.
    const isEarly = () => picker.loading && picker.inputValue() && !named(picker.inputValue());
    const chooseLater = (takesBest) => {
      const [text, { dataset }] = [picker.inputValue(), picker.control];
      dataset.choosing = text;
      picker.close();
      choices = Promise.all([matchesOf(url, text), choices]).then(([options]) => {
        picker.addOptions(options ?? []);
        const best = takesBest && picker.search(text).items.find(({ id }) => !picker.items.includes(id) && !matchesInPassing(id, text));
        const value = named(text)?.value ?? (best ? best.id : creates && options && picker.addOption({ value: NEW + text, text }));
        if (value) picker.addItem(value);
        else handBack(text);
        if (dataset.choosing === text) delete dataset.choosing;
      });
    };
    // A name that is typed in full counts as chosen, whether or not Enter follows.
    picker.wrapper.addEventListener("blur", () => {
      const option = picker.inputValue() && named(picker.inputValue());
      if (option) picker.addItem(option.value);
      else if (isEarly()) chooseLater(false);
    }, true);
    picker.wrapper.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      if (isEarly()) chooseLater(true);
      // Ctrl+Enter saves the form, and must not take the first offer of a list that merely opened on focus.
      else if ((event.ctrlKey || event.metaKey) && !picker.inputValue()) picker.close();
    }, true);
    picker.control_input.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
    for (const name of ["aria-describedby", "aria-invalid"]) {
      if (select.hasAttribute(name)) picker.control_input.setAttribute(name, select.getAttribute(name));
    }
    select.setAttribute("aria-hidden", "true");
    select.dispatchEvent(new Event("picker-made", { bubbles: true }));
    if ("opens" in select.dataset) picker.focus();
  };

  const enhanceAll = () => document.querySelectorAll("select[data-picker]:not(.tomselected)").forEach(enhance);
  enhanceAll();
  for (const name of ["htmx:afterSwap", "rows-changed", "pickers-added"]) document.addEventListener(name, enhanceAll);
  // That event is lost if the answer takes away the call's own target.
  document.addEventListener("htmx:beforeSend", ({ detail }) => detail.xhr.addEventListener("load", enhanceAll));
  document.addEventListener("htmx:beforeCleanupElement", ({ target }) => target.tomselect?.destroy());

  // Morphing leaves alone what is in use: a picker, a list in which something is dragged, and a row of the table that
  // is new or is not saved yet. Other pickers are made anew.
  const chosenIn = (field) => String([...field.querySelectorAll("option[selected]")].map((option) => option.value));
  Idiomorph.defaults.callbacks.beforeNodeMorphed = (old, fresh) => {
    if (old.matches?.(".tree li") && old.isEqualNode(fresh)) return false; // It is quicker to see than to morph.
    if (old.matches?.("tr:is(.htmx-request, [data-unsaved])") && fresh.parentElement?.matches("tbody")) return false;
    const picker = old.matches?.(".field") && old.querySelector(":scope > .tomselected")?.tomselect;
    if (picker && old.closest("#new-row")) picker.addOptions([...fresh.querySelectorAll("option:not([value=''])")].map(({ value, text, dataset }) => ({ value, text, ...dataset })));
    if (old.matches?.("[data-sortable]:has(.sortable-chosen), #new-row > *")) return false;
    const isInUse = picker && old.contains(document.activeElement);
    if (isInUse && (picker.inputValue() || picker.control.dataset.choosing || chosenIn(fresh) === String(picker.items))) return false;
    if (picker) picker.destroy();
    return true;
  };
  // A picker that sends its choice by itself is then ready for the next.
  document.addEventListener("htmx:beforeSend", ({ target }) => target.matches("[data-clears]") && target.tomselect.clear(true));
}
