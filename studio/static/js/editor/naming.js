// People begin to type a new part's name while its form is still on its way. So a box for the name appears at once,
// and hands it to the form.
const naming = (() => {
  const NAME = "[name=label][data-focus-first]";
  const box = Object.assign(document.createElement("input"), { id: "early-name", className: "form-control", autocomplete: "off" });
  box.placeholder = box.ariaLabel = say("Name");
  // There is no next input yet.
  box.addEventListener("keydown", (event) => event.key === "Tab" && event.preventDefault());

  const begin = (host, from = document.activeElement) => {
    if (box.isConnected) return box.focus();
    const [earlier, { left, top }] = [host.querySelector(NAME), from.getBoundingClientRect()];
    const handOver = () => {
      // Moving the focus would cut a syllable in two.
      if (box.matches(".is-composing") || answers.isAwaited() || isLoading()) return setTimeout(handOver, 15);
      const [name, text, hasFocus] = [host.querySelector(NAME), box.value, box === document.activeElement];
      const hasCome = name && name !== earlier;
      box.remove();
      if (hasFocus) (hasCome ? name : from).focus();
      if (text && hasCome) insertText(name, text);
      else if (text) handBack(text);
    };
    Object.assign(box.style, { left: `${Math.min(left, innerWidth - 220)}px`, top: `${Math.max(top, 0)}px` });
    // All that lies outside a modal dialog is inert.
    (host.closest("dialog") ?? document.querySelector("main")).append(Object.assign(box, { value: "" }));
    box.focus({ preventScroll: true });
    setTimeout(handOver);
  };

  return { begin, isUnderWay: () => box.isConnected };
})();
