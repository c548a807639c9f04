// The keyboard's focus is never lost when fresh markup takes away or disables what had it.

// A picker that only gets its focus back stays closed.
const focusQuietly = (element) => {
  const { settings = {} } = element.closest(".ts-wrapper")?.previousElementSibling.tomselect ?? {};
  settings.openOnFocus = false;
  element.focus({ preventScroll: true });
  settings.openOnFocus = true;
};

{
  const FOCUSABLE = ":is(a[href], button, input, select, textarea, summary):not(:disabled, [tabindex='-1'])";

  // What has the focus, and what lies around it. After a click, only the very same thing gets it back.
  let trail = [];
  document.addEventListener("focusin", (event) => (trail = event.target.matches(":focus-visible") ? event.composedPath().slice(0, -3) : [event.target]));
  document.addEventListener("pointerdown", () => (trail = []));

  const recover = () => {
    const isLost = document.activeElement === document.body || document.activeElement.disabled;
    if (!isLost || !trail.length || document.querySelector("[inert]") || (trail[0].isConnected && !trail[0].disabled)) return;
    for (const old of trail) {
      const now = old.isConnected ? old : document.getElementById(old.id);
      const next = now && [now, ...now.querySelectorAll(FOCUSABLE)].find((each) => each.matches(FOCUSABLE) && each.checkVisibility());
      if (next) return focusQuietly(next);
    }
  };
  document.addEventListener("htmx:beforeSend", ({ detail }) => detail.xhr.addEventListener("loadend", recover));
}
