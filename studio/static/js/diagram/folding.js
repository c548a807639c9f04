// Folding a holder or one of its tracks. What is folded is among the switches, so every picture and export follows.
{
  const switches = document.getElementById("switches");
  const chosen = () => [...switches.querySelectorAll("[name=folded]")];

  const toggle = (place) => {
    const input = chosen().find(({ value }) => value === place);
    if (input) input.remove();
    else switches.append(Object.assign(document.createElement("input"), { type: "hidden", name: "folded", value: place }));
    htmx.trigger(switches, "folded", { place });
  };
  const placeOf = (button) => button.dataset.fold ?? button.dataset.unfold;

  on("click", "#stage .chevron", (button) => toggle(placeOf(button)));
  on("keydown", "#stage .body", ({ parentElement: part }, event) => {
    const button = part.querySelector(":scope > .chevron");
    if (button && event.code === "KeyF" && !(event.ctrlKey || event.metaKey || event.altKey)) toggle(placeOf(button));
  });
  // Before the switches are read.
  switches?.addEventListener("input", ({ target }) => target.name === "listed" && chosen().forEach((input) => input.remove()));
}
