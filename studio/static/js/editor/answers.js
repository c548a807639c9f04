// A form is drawn again by the server, and people do not wait for that. So its calls go one at a time, and an answer
// never replaces a form that has changed since it was sent: the form is sent again instead.
const answers = (() => {
  // Commands that still mean the same once the form has been drawn again.
  const CAN_WAIT = /^(save|ask|keep|refresh)\b/;
  const MID_GESTURE = ".is-composing, .dropdown-active, [data-choosing], .btn:active, summary:active";

  const valuesOf = (form) => JSON.stringify(
    [...form.querySelectorAll("[name]:not([name=seen])")].map(({ name, value, checked, selectedOptions }) =>
      [name, checked, selectedOptions ? [...selectedOptions].map((option) => option.value) : value]));
  const freshCopy = (html, selector) => Object.assign(document.createElement("template"), { innerHTML: html }).content.querySelector(selector);
  // Saving may itself change these, and sending the old ones again would take that back.
  const adoptSaved = (form, fresh) => {
    for (const input of form.querySelectorAll("[name=seen], [name=key], [name=description]")) {
      if (input.value === input.defaultValue) input.value = input.defaultValue = fresh.querySelector(`[name=${input.name}]`).value;
    }
  };

  const editorAsked = (asker) => {
    const form = asker.closest(".editor");
    const isOwn = form && asker.getAttribute("hx-post") === form.getAttribute("hx-post");
    return isOwn ? form : null;
  };
  const commandOf = (asker) => JSON.parse(asker.getAttribute("hx-vals") ?? "{}").do ?? "save";
  const send = (host, command) => {
    const sender = host.querySelector("[data-sender]");
    sender?.setAttribute("hx-vals", JSON.stringify({ do: command }));
    if (sender) htmx.trigger(sender, "send");
  };

  let call, afterwards;
  let waiting = [];

  const carryOn = () => {
    const { form, host, again } = call;
    if (again && form.isConnected && form.querySelector(MID_GESTURE)) return setTimeout(carryOn, 50);
    if (again && form.isConnected) waiting.unshift([host, again]);
    call = undefined;
    delete host.dataset.awaited;
    while (waiting.length && !call) send(...waiting.shift());
    if (call) return;
    const leave = afterwards;
    afterwards = undefined;
    leave?.();
  };

  document.addEventListener("htmx:confirm", (event) => {
    const [form, command] = [editorAsked(event.target), commandOf(event.target)];
    if (!form || !call || command === "try") return;
    event.preventDefault();
    if (CAN_WAIT.test(command) && command !== waiting.at(-1)?.[1]) waiting.push([form.parentElement, command]);
  });
  document.addEventListener("htmx:configRequest", ({ target, detail }) => {
    const form = editorAsked(target);
    if (form?.dataset.savedAt) detail.path = form.dataset.savedAt;
    if (form?.matches(".is-changed")) detail.parameters.changed = "1";
  });
  document.addEventListener("htmx:beforeSend", ({ target, detail: { xhr } }) => {
    const [form, command] = [editorAsked(target), commandOf(target)];
    if (!form || command === "try") return;
    call = { form, host: form.parentElement, command, xhr, values: valuesOf(form) };
    call.host.dataset.awaited = "";
    xhr.addEventListener("loadend", () => {
      if (xhr.status !== 200 || command === "delete") [waiting, afterwards] = [[], undefined];
      carryOn();
    });
  });
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.xhr !== call?.xhr || !detail.shouldSwap) return;
    const { form, command, values } = call;
    const [isChanged, isSaved] = [valuesOf(form) !== values, command === "save" && detail.xhr.status === 200];
    if (!form.isConnected) detail.swapOverride = "none";
    if (!form.isConnected || command === "delete" || !(isChanged || form.querySelector(MID_GESTURE))) return;
    const fresh = freshCopy(detail.serverResponse, ".editor");
    if (!fresh) return;
    detail.swapOverride = "none";
    call.again = isSaved ? "keep" : command;
    if (!isSaved) return;
    adoptSaved(form, fresh);
    Object.assign(form.dataset, { savedAt: fresh.getAttribute("hx-post"), place: fresh.dataset.place });
    form.classList.toggle("is-changed", isChanged);
  });

  // The table's rows save themselves, each on its own.
  const rowsSent = new WeakMap();
  document.addEventListener("htmx:beforeSend", ({ detail: { xhr, target: row } }) => {
    if (!row.matches("tr")) return;
    rowsSent.set(xhr, valuesOf(row));
    xhr.addEventListener("loadend", () => row.toggleAttribute("data-unsaved", xhr.status !== 200));
  });
  // One that is not saved outlasts a search or another page of the table.
  Idiomorph.defaults.callbacks.beforeNodeRemoved = (node) => !node.matches?.("tr[data-unsaved]");
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const { xhr, target: row } = detail;
    if (!rowsSent.has(xhr) || xhr.status !== 200 || rowsSent.get(xhr) === valuesOf(row)) return;
    detail.swapOverride = "none";
    adoptSaved(row, freshCopy(detail.serverResponse, "tr"));
    xhr.addEventListener("loadend", () => htmx.trigger(row, "change"));
  });

  document.addEventListener("compositionstart", ({ target }) => target.classList.add("is-composing"));
  document.addEventListener("compositionend", ({ target }) => target.classList.remove("is-composing"));
  // The browser spells out a choice from the keys of the last second, which a fresh list would not have heard.
  document.addEventListener("keydown", ({ target, key }) => {
    if (!target.matches("select[data-refreshes]")) return;
    clearTimeout(target.spelling);
    if (target.classList.toggle("is-composing", key.length === 1)) target.spelling = setTimeout(() => target.classList.remove("is-composing"), 1000);
  }, true);

  return {
    send,
    isAwaited: () => Boolean(call),
    // Runs once the form's calls have been answered, and not if one fails.
    whenIn: (leave) => (call ? (afterwards = leave) : leave()),
  };
})();
