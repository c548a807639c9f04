// Actions and activities open over the form that uses them, which keeps what was typed.
if (document.getElementById("panel")) {
  const dialog = document.getElementById("dialog");
  const host = document.getElementById("dialog-form");
  let opener;

  const close = () => {
    dialog.close();
    host.replaceChildren();
    (document.getElementById(opener.id) ?? document.getElementById("part-heading")).focus();
  };
  on("click", "[data-closes]", close);
  on("click", "[data-opens]", async (button) => {
    opener = button;
    host.replaceChildren();
    dialog.showModal();
    if (opener.dataset.for) naming.begin(host, opener);
    await htmx.ajax("GET", opener.dataset.opens, { source: host, target: host, swap: "innerHTML" }).catch(() => {});
    if (!host.firstElementChild) close();
  });
  dialog.addEventListener("cancel", (event) => {
    event.preventDefault();
    if (!host.querySelector(".is-changed") || confirm(say("Close this without saving it?"))) close();
  });

  // It closes once it is saved, and so takes no more input meanwhile.
  host.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig: { verb, parameters } } }) => {
    if (verb === "post" && (parameters.do ?? "save") === "save") freeze(host, xhr);
  });
  host.addEventListener("htmx:sendError", () => document.getElementById("dialog-save")?.focus());
  document.addEventListener("part-saved", ({ detail }) => {
    close();
    if (detail.is_new) {
      const { tomselect } = document.getElementById(opener.dataset.for);
      tomselect.addOption({ value: detail.value, text: detail.label });
      tomselect.addItem(detail.value, true);
      tomselect.updateOriginalInput({ silent: true });
    }
    answers.send(document.getElementById("panel"), detail.is_new ? "refresh:" : "keep");
  });
}
