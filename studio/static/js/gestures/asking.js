// The small form in which a gesture's names are typed, on the spot. What was typed into it is never dropped unsaid.
const asking = (() => {
  const layer = document.getElementById("gestures");
  const box = layer.querySelector(".ask");
  let open;

  const typedInto = (form) => listOf([...form.querySelectorAll("input:not([type=hidden]), option:checked")]
    .filter((each) => (each.matches("option") ? each.closest("[multiple]") && !each.dataset.wasThere : isTypedInto(each)))
    .map((each) => each.text ?? each.value));

  const close = () => {
    if (!open) return;
    const [{ subject }, hadFocus] = [open, box.contains(document.activeElement)];
    sending.beingAsked.delete(subject);
    sending.beingAsked.delete(open.target);
    open = undefined;
    if (hadFocus) (subjects.partOf(subject) ? parts.faceOf(subjects.partOf(subject)) : document.querySelector(".canvas-frame")).focus({ preventScroll: true });
    for (const select of box.querySelectorAll(".tomselected")) select.tomselect.destroy();
    box.replaceChildren();
    box.hidden = true;
    htmx.trigger(layer, "asking-changed");
  };

  const complain = (form, errors) => {
    for (const old of form.querySelectorAll(".field-error")) old.remove();
    for (const old of form.querySelectorAll("[aria-invalid]")) old.removeAttribute("aria-invalid");
    for (const [name, message] of Object.entries(errors)) {
      const note = Object.assign(document.createElement("div"), { className: "field-error", role: "alert", id: `ask-${name}-error`, textContent: message });
      const input = form.querySelector(`#ask-${name}`);
      if (!input?.closest(".field").checkVisibility()) form.prepend(note);
      else {
        input.closest(".field").append(note);
        input.setAttribute("aria-invalid", "true");
        input.setAttribute("aria-describedby", note.id);
        input.focus({ preventScroll: true });
      }
    }
  };

  const show = (gesture) => {
    if (open) handBack(typedInto(open.form));
    close();
    open = gesture;
    for (const each of [gesture.subject, gesture.target]) if (each) sending.beingAsked.add(each);
    box.replaceChildren(gesture.form);
    Object.assign(box, { hidden: false, ariaLabel: gesture.form.ariaLabel });
    htmx.trigger(box, "rows-changed"); // for its pickers
    htmx.trigger(layer, "asking-changed");
    const first = gesture.form.querySelector("[data-first]") ?? focusablesIn(gesture.form)[0];
    first.focus({ preventScroll: true });
    first.select?.();
  };

  // The same form comes back, with its complaints and with the part as it is now.
  const refused = (gesture, errors) => {
    const now = subjects.of(subjects.partOf(gesture.subject));
    if (open || !gesture.form || (!now && gesture.subject.place)) {
      toast(sentences(Object.values(errors)), { isError: true, adds: true });
      return handBack(gesture.typed);
    }
    Object.assign(gesture.subject, now);
    show(gesture);
    complain(gesture.form, errors);
    gesture.again?.();
  };

  const send = (gesture, values) => {
    Object.assign(gesture, { values, refused: (errors) => refused(gesture, errors) });
    sending.make(gesture);
    gesture.sent?.();
  };

  const submit = () => {
    const [gesture, { form }] = [open, open];
    const errors = gesture.check?.();
    if (errors) return complain(form, errors);
    if (form.querySelector("[aria-busy]")) return;
    const values = new FormData(form);
    gesture.typed = typedInto(form);
    // A picker forgets its choices when it is taken down.
    const chosen = [...form.querySelectorAll("[multiple] option:checked")].map(({ value, text }) => new Option(text, value, true, true));
    close();
    form.querySelector("[multiple]")?.replaceChildren(...chosen);
    if (!gesture.isUnchanged?.()) send(gesture, values);
  };
  box.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  on("click", ".ask [data-cancels]", close);

  layer.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const picker = target.closest(".ts-wrapper")?.previousElementSibling.tomselect;
    // A picker's list opens by itself, so its first offer is no choice until someone has typed or walked.
    if (picker && key !== "Enter") picker.wrapper.classList.toggle("is-walked", key.startsWith("Arrow"));
    if (!box.contains(target) || !(key === "Escape" || (key === "Enter" && target.matches("input, select")))) return;
    if (picker && key === "Enter" && (picker.inputValue() || (picker.isOpen && picker.wrapper.matches(".is-walked")))) return;
    event.preventDefault();
    event.stopPropagation();
    if (key === "Escape") close();
    else open.form.requestSubmit();
  }, true);

  // A name that is changed in place is saved by going elsewhere. Any other form that holds something stays.
  document.addEventListener("pointerdown", ({ target }) => {
    if (!open || box.contains(target)) return;
    if (!typedInto(open.form)) close();
    else if (open.form.matches(".in-place") && !open.form.querySelector(".field-error")) submit();
  }, true);
  addEventListener("beforeunload", (event) => open && typedInto(open.form) && event.preventDefault());

  return { show, send, close, current: () => open, formOf: (name) => document.importNode(layer.querySelector(`[data-asks=${name}]`).content.firstElementChild, true) };
})();
