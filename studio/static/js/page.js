// Small things that every page has: menus, confirmations, undo by keyboard, local times, and searching as you type.
{
  // Fresh markup must not take away what someone is typing, or close a menu that they have open.
  // The setting spares all that is inside the focused element, be it a button or a diagram, so it is on only for input.
  const isInUse = (element) => element.matches("select, [type=search]") || isTypedInto(element);
  Object.defineProperty(Idiomorph.defaults, "ignoreActiveValue", { enumerable: true, get: () => isInUse(document.activeElement) });
  Idiomorph.defaults.callbacks.beforeAttributeUpdated = (name) => name !== "open";

  // Scrolled by hand, because scrollIntoView would also move the place from which Tab starts.
  const selected = document.querySelector("[aria-current=true]");
  const list = selected?.closest(".board");
  if (list) {
    const [item, view] = [selected.getBoundingClientRect(), list.getBoundingClientRect()];
    if (item.bottom > view.bottom) list.scrollTop += item.top - view.top - view.height / 2;
  }
  for (const tab of document.querySelectorAll(":is(.side-nav, .tabs) > [aria-current]")) {
    const [item, view] = [tab.getBoundingClientRect(), tab.parentElement.getBoundingClientRect()];
    tab.parentElement.scrollLeft += item.left - view.left - (view.width - item.width) / 2;
  }

  for (const input of document.querySelectorAll("input[data-own-zone]")) input.value = Intl.DateTimeFormat().resolvedOptions().timeZone;

  const openMenus = () => document.querySelectorAll("details.menu[open]");
  document.addEventListener("click", ({ target }) => {
    for (const menu of openMenus()) if (!menu.contains(target) || target.closest("a, button")) menu.open = false;
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    for (const menu of openMenus()) {
      menu.open = false;
      menu.querySelector("summary").focus();
    }
  });

  on("submit", "form[data-confirm]", ({ dataset }, event) => confirm(dataset.confirm) || event.preventDefault());

  // In a box with text, and in a form that is not saved, these keys are the browser's.
  document.addEventListener("keydown", (event) => {
    const { key, target, shiftKey } = event;
    if (!(event.ctrlKey || event.metaKey) || !/^[zy]$/i.test(key)) return;
    const button = document.querySelector(`[aria-keyshortcuts="Control+${shiftKey ? "Y" : key.toUpperCase()}"]`);
    if (!button || target.closest("dialog, .is-changed") || [...(target.form?.elements ?? [target])].some(isTypedInto)) return;
    event.preventDefault();
    if (!event.repeat && !document.querySelector("[aria-keyshortcuts].htmx-request")) button.click();
  });

  const local = new Intl.DateTimeFormat(document.documentElement.dataset.locale, { dateStyle: "medium", timeStyle: "short" });
  const showLocalTimes = () => {
    for (const time of document.querySelectorAll("time[data-local]")) time.textContent = local.format(new Date(time.dateTime));
  };
  showLocalTimes();
  document.addEventListener("htmx:afterSettle", showLocalTimes);

  // `typed` rises after a pause in typing. An input method's last syllable counts too, though it is still open.
  let pause;
  const typed = ({ target }) => {
    clearTimeout(pause);
    if (!target.name) return;
    pause = setTimeout(() => target.dispatchEvent(new Event("typed", { bubbles: true })), 200);
  };
  document.addEventListener("input", typed);
}
