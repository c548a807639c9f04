// People type on while the form that they asked for is still on its way. Their keys wait in a box of their own, and
// are played back once it is there, so that a slow link gives what a quick one would.
const typeAhead = (() => {
  const BUSY = ".htmx-request:not([data-in-background], #stage), [data-awaited], .ts-wrapper.loading.focus";
  const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

  const box = Object.assign(document.createElement("input"), {
    id: "typed-ahead", className: "form-control", placeholder: "Type on…", autocomplete: "off", ariaLabel: "Typing ahead",
  });
  let held = []; // texts, keys, and elements that were clicked
  let aim, frozen, isComposing, timer;

  const current = (element) => (element.isConnected ? element : document.getElementById(element.id));
  const holdText = () => {
    if (box.value) held.push(box.value);
    box.value = "";
  };
  const showBox = () => {
    // All that lies outside a modal dialog is inert.
    const host = document.querySelector("dialog[open]") ?? document.querySelector("main");
    if (box.parentElement !== host) host.append(box);
    box.focus({ preventScroll: true });
  };
  const end = () => {
    clearTimeout(timer);
    holdText();
    if (frozen) frozen.inert = false;
    const rest = held;
    [held, frozen, isComposing] = [[], undefined, false];
    box.remove();
    return rest;
  };
  const regainFocus = () => {
    const element = current(aim.element);
    if (element) aim.how(element);
    recoverFocus();
  };
  const giveBack = (rest) => {
    const text = rest.filter((each) => typeof each === "string").join(" ").trim();
    if (text) htmx.trigger(document.body, "toast", { message: `What you typed meanwhile was not entered: ${text}`, stays: true, adds: true });
  };
  const giveUp = () => {
    giveBack(end());
    regainFocus();
  };

  const tab = (from, step) => {
    const isSkipped = (each) => each.type === "radio" && (each.name === from.name || (!each.checked && each.form.elements[each.name].value));
    const stops = focusablesIn(from.closest("dialog") ?? document).filter((each) => each === from || !isSkipped(each));
    const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
    const next = stops.filter((each) => from.compareDocumentPosition(each) & side).at(step > 0 ? 0 : -1);
    next?.focus();
    if (next?.matches("input")) next.select();
  };
  const choose = (select, option) => {
    if (!option || option.selected) return;
    option.selected = true;
    select.dispatchEvent(new Event("change", { bubbles: true }));
  };
  // Our scripts hear a key that is played back, but the browser does not act on it.
  const press = (target, event) => {
    if (!target.dispatchEvent(new KeyboardEvent("keydown", event))) return;
    const step = STEPS[event.key];
    if (event.key === "Tab") tab(target, event.shiftKey ? -1 : 1);
    else if (step && target.matches("select")) choose(target, target.options[target.selectedIndex + step]);
    else if (step && target.type === "radio") {
      const group = [...target.form.elements[target.name]];
      const next = group.at((group.indexOf(target) + step) % group.length);
      next.focus();
      next.click();
    } else if (event.key !== "Enter") return;
    else if (target.matches("textarea")) insertText(target, "\n");
    else if (target.matches("input")) target.form?.requestSubmit();
    else target.click();
  };
  const write = (target, text) => {
    const option = target.matches("select") && [...target.options].find((each) => each.text.toLowerCase().startsWith(text.toLowerCase()));
    if (target.matches(TEXT_BOX)) insertText(target, text);
    else if (option) choose(target, option);
    else if (text === " " && target.matches("button, summary, input")) target.click();
    else return false;
    return true;
  };
  const playBack = () => {
    if (isComposing || document.querySelector(BUSY)) return (timer = setTimeout(playBack, 15));
    const rest = end();
    regainFocus();
    // A key may ask for something in its turn, and then those after it wait again.
    while (rest.length && !box.isConnected) {
      const [next, target] = [rest.shift(), document.activeElement];
      if (next instanceof KeyboardEvent) press(target, next);
      else if (next instanceof Element) for (const verb of ["focus", "click"]) current(next)?.[verb]();
      else if (!write(target, next)) return giveBack([next, ...rest]);
    }
    held.push(...rest);
  };

  box.addEventListener("compositionstart", () => (isComposing = true));
  box.addEventListener("compositionend", () => (isComposing = false));
  box.addEventListener("keydown", (event) => {
    event.stopPropagation();
    const movesCaret = box.value && /Left|Right/.test(event.key);
    if (event.isComposing || movesCaret || !(/^(Tab|Enter|Escape)$/.test(event.key) || STEPS[event.key])) return;
    event.preventDefault();
    if (event.key === "Escape") return giveUp();
    holdText();
    held.push(event);
  });

  // Someone who has typed nothing yet is free to go elsewhere. After that, a click takes its turn too.
  const hasKeys = () => box.isConnected && (held.length > 0 || box.value !== "");
  const controlAt = (target) => target.closest(".ts-control")?.querySelector("input") ?? target.closest(FOCUSABLE) ?? target.closest("label")?.control;
  addEventListener("mousedown", (event) => {
    if (!box.isConnected || event.target === box || (!hasKeys() && controlAt(event.target))) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
  addEventListener("click", (event) => {
    if (!hasKeys() || event.target === box || !event.isTrusted) return;
    event.preventDefault();
    event.stopPropagation();
    holdText();
    if (controlAt(event.target)) held.push(controlAt(event.target));
  }, true);
  document.addEventListener("focusin", ({ target }) => {
    if (!box.isConnected || target === box) return;
    if (!hasKeys() && !frozen) return end();
    aim = { element: target, how: focusQuietly };
    showBox();
  });
  document.addEventListener("htmx:beforeSend", ({ target, detail: { xhr } }) => {
    if (!target.matches("[data-in-background], #stage")) xhr.addEventListener("load", () => xhr.status >= 400 && box.isConnected && giveUp());
  });
  document.addEventListener("htmx:sendError", () => box.isConnected && setTimeout(giveUp));

  return {
    // Until nothing is awaited. `key` is the first to wait, and `freezes` takes no input meanwhile.
    hold({ from = document.activeElement, key, freezes } = {}) {
      key?.preventDefault();
      key?.stopPropagation();
      if (key) held.push(key);
      if (box.isConnected) return showBox();
      const { left, top } = from.getBoundingClientRect();
      Object.assign(box.style, { left: `${Math.min(left, innerWidth - 220)}px`, top: `${Math.max(top, 0)}px` });
      aim = { element: from, how: focusQuietly };
      timer = setTimeout(playBack);
      showBox();
      frozen = freezes;
      if (frozen) frozen.inert = true;
    },
    // The focus as it will be when the keys are played back. Really moving it would cut a syllable in two.
    focused: () => (box.isConnected ? aim.element : document.activeElement),
    focus(element, how = (each) => each.focus()) {
      if (box.isConnected) aim = { element, how };
      else how(element);
    },
  };
})();
