// The keyboard's focus is never lost when fresh markup takes away or disables what had it.

const FOCUSABLE = ":is(a[href], button, input, select, textarea, summary, [tabindex='0']):not(:disabled, [tabindex='-1'])";
const TEXT_BOX = "textarea, input:not([type=checkbox], [type=radio], [type=date], [type=file])";
const isTypedInto = (element) => element.matches("input:not([type=checkbox], [type=radio]), textarea") && element.value !== element.defaultValue;
const focusablesIn = (root) => [...root.querySelectorAll(FOCUSABLE)].filter((each) => each.checkVisibility());

// A picker that only gets its focus back stays closed.
const focusQuietly = (element) => {
  const { settings = {} } = element.closest(".ts-wrapper")?.previousElementSibling.tomselect ?? {};
  settings.openOnFocus = false;
  element.focus({ preventScroll: true });
  settings.openOnFocus = true;
};

const insertText = (box, text) => {
  box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
};

// It takes no input until this call is answered, unless a later one freezes it again.
const freeze = (element, xhr) => {
  Object.assign(element, { inert: true, frozenBy: xhr });
  xhr.addEventListener("readystatechange", () => xhr.readyState === xhr.DONE && element.frozenBy === xhr && (element.inert = false));
};

// `step` is -1 for up and 1 for down.
const onArrowKeys = (selector, handler) => on("keydown", selector, (element, event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  handler(element, step);
});
const walkByArrowKeys = (selector) => onArrowKeys(selector, (element, step) => {
  const stops = [...document.querySelectorAll(selector)];
  stops[stops.indexOf(element) + step]?.focus();
});

const unfoldAround = (element) => {
  for (let fold = element; (fold = fold?.parentElement.closest("details")); ) fold.open = true;
};

{
  // What has the focus, and what lies around it. After a click, only the very same thing gets it back.
  let trail = [];
  document.addEventListener("focusin", (event) => {
    if (event.target.id !== "early-name") trail = event.target.matches(":focus-visible") ? event.composedPath().slice(0, -3) : [event.target];
  });
  document.addEventListener("pointerdown", () => (trail = []));

  const recover = () => {
    const isLost = document.activeElement === document.body || document.activeElement.disabled;
    if (!isLost || !trail.length || document.querySelector("[inert]") || (trail[0].isConnected && !trail[0].disabled)) return;
    for (const old of trail) {
      const now = old.isConnected ? old : document.getElementById(old.id);
      const next = now && (now.matches(FOCUSABLE) && now.checkVisibility() ? now : now.querySelector("h2[tabindex]") ?? focusablesIn(now)[0]);
      if (next) return focusQuietly(next);
    }
  };
  document.addEventListener("htmx:beforeSend", ({ detail }) => detail.xhr.addEventListener("loadend", recover));
}
