// Several people have an order. It is listed below their picker, with a button to move each one earlier.
{
  const list = (select) => {
    const picker = select.tomselect;
    const old = picker.wrapper.parentElement.querySelector(":scope > .chosen-order");
    const order = Object.assign(document.createElement("ol"), { className: "chosen-order", hidden: picker.items.length < 2 });
    const move = (index, step) => {
      const items = [...picker.items];
      items.splice(index + step, 0, ...items.splice(index, 1));
      picker.setValue(items);
      const buttons = list(select).children[index + step].querySelectorAll("button");
      (buttons[step < 0 ? 0 : 1].disabled ? buttons[step < 0 ? 1 : 0] : buttons[step < 0 ? 0 : 1]).focus();
    };
    picker.items.forEach((value, index) => {
      const { text: name } = picker.options[value];
      const item = order.appendChild(document.createElement("li"));
      item.append(Object.assign(document.createElement("span"), { textContent: name }));
      for (const [step, symbol, ariaLabel] of [[-1, "↑", say("Move %(name)s earlier", { name })], [1, "↓", say("Move %(name)s later", { name })]]) {
        const button = Object.assign(document.createElement("button"), { type: "button", className: "btn btn-icon", textContent: symbol, ariaLabel, disabled: !picker.items[index + step] });
        item.appendChild(button).addEventListener("click", () => move(index, step));
      }
    });
    if (old) old.replaceWith(order);
    else picker.wrapper.after(order);
    return order;
  };
  on("change picker-made", "select[data-ordered]", list);
}
