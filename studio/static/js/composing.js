// Keys that belong to an input method reach no other script, so Enter that ends a composition never saves or chooses.
// Safari ends the composition first, and then tells its key only by the code 229.
addEventListener("keydown", (event) => {
  if (!event.isComposing && event.keyCode !== 229) return;
  event.stopImmediatePropagation();
  if (["Enter", "Escape"].includes(event.key) && event.target.matches("input")) event.preventDefault();
}, true);
