// The selection, on the tabs where a process is designed. It is in the address, and its form is in the side panel.
if (document.getElementById("board")) {
  const panel = document.getElementById("panel");
  const board = document.getElementById("board");
  const LEAVES = "[data-leaves], #undo, #redo";
  const TO_BE_NAMED = /^(?!process:|rule:)(\w+:|[^:]+\.)$/;

  const { mayLeave } = unsaved;
  const urlOf = (place) => {
    const url = new URL(location.href);
    url.searchParams.set("at", place);
    url.searchParams.delete("page");
    return url.href;
  };

  // Whatever the person asks for next overtakes a load that is under way, whose answer would be out of date.
  let loader;
  const load = (url, target, dataset = {}) => {
    loader?.remove();
    loader = document.body.appendChild(document.createElement("span"));
    Object.assign(loader.dataset, dataset);
    htmx.ajax("GET", url, { source: loader, target, swap: target === panel ? "innerHTML" : "none" });
  };
  document.addEventListener("htmx:beforeRequest", ({ target }) => {
    if (target !== loader && !target.matches("[data-in-background], #stage")) loader?.remove();
  });

  // A form that is about to be replaced takes no more input, which would be lost or go to the wrong part.
  document.addEventListener("htmx:beforeSend", ({ target: asker, detail: { xhr, target } }) => {
    if (panel && (asker === loader ? target === panel : asker.matches(LEAVES))) freeze(panel, xhr);
  });

  const select = (url, dataset) => {
    if (TO_BE_NAMED.test(new URL(url).searchParams.get("at"))) naming.begin(panel);
    answers.whenIn(() => {
      if (!mayLeave()) return;
      document.getElementById("dialog").close();
      load(url, panel, dataset);
    });
  };
  document.addEventListener("click", (event) => {
    const link = event.target.closest(`a[href]:not([target]), ${LEAVES}`);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (panel && link.matches("[data-selects]") && link.pathname === location.pathname) {
      event.preventDefault();
      select(link.href, event.detail ? {} : { takesFocus: true });
    } else if (answers.isAwaited()) {
      event.preventDefault();
      event.stopPropagation();
      answers.whenIn(() => link.click());
    }
  }, true);
  document.addEventListener("place-chosen", ({ detail }) => {
    if (document.querySelector(".workspace-design")) select(urlOf(detail.place), detail.takesFocus ? { takesFocus: true } : { staysPut: true });
    else location.href = urlOf(detail.place).replace(/\/tests\?/, "/design?");
  });
  document.addEventListener("htmx:confirm", (event) => event.target.matches(LEAVES) && !mayLeave() && event.preventDefault());

  // Back and Forward move the selection, and keep the diagram as it is.
  let shown = location.search;
  document.addEventListener("htmx:beforeHistoryUpdate", ({ detail: { history, requestConfig } }) => {
    const asked = new URL(history.path, location.href).search;
    if (asked === location.search || requestConfig.elt.dataset.isReturn) history.type = "replace";
    shown = asked;
  });
  htmx.onLoad(() => {
    window.onpopstate = () => location.search === shown || answers.whenIn(() => {
      if (mayLeave()) load(location.href, panel ?? board, { isReturn: true });
      else history.pushState(null, "", location.pathname + shown);
    });
  });

  document.addEventListener("draft-reversed", ({ detail }) => {
    const staysHere = !detail.place.includes(":") === Boolean(document.querySelector(".workspace-design"));
    load(panel && staysHere ? urlOf(detail.place) : location.href, panel ?? board);
  });
  // After a gesture the rest of the page catches up. A form that is being filled in stays.
  document.addEventListener("draft-changed", ({ detail: { place } }) => {
    const isInUse = panel.querySelector(".is-changed") || panel.contains(document.activeElement) || answers.isAwaited();
    if (isInUse) load(location.href, board);
    else load(place === undefined ? location.href : urlOf(place), panel, { isReturn: true, staysPut: true });
  });
  document.addEventListener("verdict", ({ detail }) => {
    // A call that is under way brings the news along by itself.
    if (!detail.has_news || isLoading()) return;
    if (document.querySelector(".canvas")) load(location.href, board);
    panel?.querySelector(".editor:not(.is-changed)")?.dispatchEvent(new Event("findings-changed"));
  });

  // A narrow window shows the outline only when it is asked for.
  const unfolder = document.getElementById("unfold-outline");
  const unfold = (isOpen) => unfolder?.setAttribute("aria-expanded", board.parentElement.classList.toggle("shows-outline", isOpen));
  const enterOutline = () => {
    unfold(true);
    (board.querySelector("[aria-current]") ?? focusablesIn(board)[0])?.focus();
  };
  unfolder?.addEventListener("click", () => (unfolder.ariaExpanded === "true" ? unfold(false) : enterOutline()));

  // The arrow keys walk the outline. Escape leads to it from anywhere, and from there to the diagram.
  walkByArrowKeys("#board .node > a");
  document.addEventListener("keydown", ({ key, target, defaultPrevented }) => {
    if (key !== "Escape" || defaultPrevented || target.closest("dialog, .menu, #board input")) return;
    if (!board.contains(target)) return enterOutline();
    const entry = unfolder && document.querySelector(".first-step:not([hidden]) input, #stage [tabindex='0']");
    entry?.focus();
    if (entry) unfold(false);
  });
} else {
  document.addEventListener("draft-reversed", () => location.reload());
}
