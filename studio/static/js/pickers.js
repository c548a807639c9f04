// Selects marked data-picker offer matches as you type, and can turn a typed name into something new.
{
  const NEW = "new:";
  // As `fold_for_search` does on the server, whose matches must not be filtered out again here.
  const AS_TYPED = { ı: "i", ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ß: "ss", ς: "σ", æ: "ae", œ: "oe", þ: "th", "‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-" };
  const folded = (text) => text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").normalize("NFC").replace(/./gu, (letter) => AS_TYPED[letter] ?? letter);
  // Every typed word must be there. Short names, and those that begin with a word, come first.
  const scorer = (typed) => {
    const words = folded(typed).split(/\s+/).filter(Boolean);
    return ({ text, alias = "" }) => {
      const names = [text, alias].map(folded);
      const scores = words.map((word) => Math.max(...names.map((name) => name.includes(word) && word.length / name.length + name.startsWith(word) / 2)));
      return scores.includes(0) ? 0 : scores.reduce((sum, score) => sum + score, 1);
    };
  };

  const addingWords = (creates, name) => ({
    state: say("Add state “%(name)s”", { name }),
    group: say("Add group “%(name)s”", { name }),
    qualifier: say("Add qualifier “%(name)s”", { name }),
    person: say("Add person “%(name)s”", { name }),
  })[creates] ?? say("Add “%(name)s”", { name });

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
      load(query, found) {
        const address = new URL(url, location.href);
        address.searchParams.set("q", query);
        fetch(address)
          .then((answer) => answer.json())
          .then((offers) => {
            // Matches open a picker that has the focus, which late ones must not do once the choice is made.
            const { isFocused } = picker;
            picker.isFocused &&= picker.isOpen || Boolean(picker.control_input.value);
            found(offers.map(({ label, ...more }) => ({ text: label, ...more })));
            picker.isFocused = isFocused;
          })
          .catch(() => {
            found();
            htmx.trigger(document.body, "toast", { message: say("The matches could not be fetched."), isError: true });
          });
      },
      onItemAdd(value) {
        this.setTextboxValue("");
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
    const matchesInPassing = ({ id }) => id.startsWith("decider:") && !picker.options[id].text.toLowerCase().startsWith(picker.inputValue().toLowerCase());
    Object.defineProperty(picker.settings, "addPrecedence", { get: () => picker.currentResults.items.every(matchesInPassing) });
    picker.control_input.addEventListener("keydown", (event) => {
      if (event.key === "Enter") event.preventDefault();
    });
    // A name that is typed in full counts as chosen, whether or not Enter follows.
    picker.takeTyped = () => {
      const option = picker.inputValue() && named(picker.inputValue());
      if (option) picker.addItem(option.value);
    };
    picker.wrapper.addEventListener("blur", (event) => {
      // To a picker, the focus has not left while keys wait for its matches.
      if (event.relatedTarget?.id === "typed-ahead" && picker.loading && picker.inputValue()) event.stopPropagation();
      else picker.takeTyped();
    }, true);
    // Without its matches, a user's name would be taken for a new group's, or for nothing.
    picker.wrapper.addEventListener("keydown", (event) => {
      const isEarly = picker.loading && picker.inputValue() && !named(picker.inputValue());
      if (isEarly && /^(Enter|Tab)$/.test(event.key) && !event.isComposing) typeAhead.hold({ key: event });
    }, true);
    // Ctrl+Enter saves the form, and must not take the first offer of a list that merely opened on focus.
    picker.wrapper.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey) && !picker.inputValue()) picker.close();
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
  // That event is lost if the answer takes away the call's own target.
  document.addEventListener("htmx:beforeSend", ({ detail }) => detail.xhr.addEventListener("load", enhanceAll));
  document.addEventListener("htmx:beforeCleanupElement", ({ target }) => target.tomselect?.destroy());

  // Morphing leaves alone what is in use: a picker, a list in which something is dragged, and a row of the table that
  // is being typed or is not saved yet. Other pickers are made anew.
  const chosenIn = (field) => String([...field.querySelectorAll("option[selected]")].map((option) => option.value));
  Idiomorph.defaults.callbacks.beforeNodeMorphed = (old, fresh) => {
    if (old.matches?.("tr:is(.htmx-request, [data-unsaved])") && fresh.parentElement?.matches("tbody")) return false;
    if (old.matches?.("[data-sortable]:has(.sortable-chosen), [data-keeps-input] > .field")) return false;
    const picker = old.matches?.(".field") && old.querySelector(":scope > .tomselected")?.tomselect;
    const isInUse = picker && old.contains(typeAhead.focused()) && !old.closest("#new-row");
    if (isInUse && (picker.inputValue() || chosenIn(fresh) === String(picker.items))) return false;
    if (picker) picker.destroy();
    return true;
  };
  // A picker that sends its choice by itself is then ready for the next.
  document.addEventListener("htmx:beforeSend", ({ target }) => target.matches("[data-clears]") && target.tomselect.clear(true));
}
