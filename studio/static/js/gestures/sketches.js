// What a gesture shows at once, until the laid-out picture takes its place.
const sketches = (() => {
  const CARD = { width: 200, height: 40 };
  const picture = () => document.querySelector("#stage > svg");
  const inPicture = ({ x, y }) => new DOMPoint(x, y).matrixTransform(picture().getScreenCTM().inverse());
  const boxOf = (part) => {
    const { left, top, right, bottom } = parts.faceOf(part).getBoundingClientRect();
    const [from, to] = [inPicture({ x: left, y: top }), inPicture({ x: right, y: bottom })];
    return new DOMRect(from.x, from.y, to.x - from.x, to.y - from.y);
  };
  const shortened = (text) => ([...text].length > 22 ? `${[...text].slice(0, 21).join("")}…` : text);
  // Where the line from a box's middle to a point leaves the box.
  const edge = (box, towards) => {
    const { x, y } = middleOf(box);
    const share = Math.min(1, box.width / 2 / Math.abs(towards.x - x), box.height / 2 / Math.abs(towards.y - y));
    return { x: x + (towards.x - x) * share, y: y + (towards.y - y) * share };
  };

  const pill = ({ x, y }, text) => {
    const group = drawIn(picture(), "g", { class: "sketch-note sketch" });
    const plate = drawIn(group, "rect", { y: y - 10, height: 20, rx: 10 });
    const width = drawIn(group, "text", { x, y: y + 4, "text-anchor": "middle" }, shortened(text)).getComputedTextLength() + 16;
    plate.setAttribute("x", x - width / 2);
    plate.setAttribute("width", width);
  };
  const arrow = (tail, head, text) => {
    const [a, b] = [boxOf(tail), boxOf(head)];
    const [from, to] = [edge(a, middleOf(b)), edge(b, middleOf(a))];
    drawIn(picture(), "path", { class: "sketch-line sketch", d: `M${from.x} ${from.y}L${to.x} ${to.y}` });
    if (text) pill({ x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 }, text);
  };

  return {
    arrow,
    // On the arrow, or after the state, that `near` is. `point` is where it was dropped, in the window.
    card(place, name, near, point) {
      const box = near ? boxOf(near) : new DOMRect(0, 0, picture().viewBox.baseVal.width, 0);
      const [middle, isAfter] = [point ? inPicture(point) : middleOf(box), !point && near && parts.isState(near)];
      if (isAfter && parts.runsRight()) middle.x = box.right + 60 + CARD.width / 2;
      else if (isAfter) middle.y = box.bottom + 50 + CARD.height / 2;
      picture().querySelector(".remark")?.remove();
      const card = drawIn(picture(), "g", { class: "state sketch", "data-place": place, transform: `translate(${middle.x - CARD.width / 2} ${middle.y - CARD.height / 2})` });
      drawIn(card, "rect", { class: "body", ...CARD, rx: 6, tabindex: -1, role: "button", "aria-label": say("State: %(state)s", { state: name }) });
      drawIn(card, "text", { x: 32, y: 25, "font-weight": "bold" }, shortened(name));
      return card;
    },
    name(part, name) {
      const [first, ...rest] = part.querySelectorAll(parts.isState(part) ? ":scope > text[font-weight]" : ":scope > text[font-size='12']");
      first.textContent = shortened(name);
      first.classList.add("sketch-text");
      for (const line of rest) line.remove();
    },
    note(part, text) {
      const box = boxOf(part);
      pill({ x: middleOf(box).x, y: box.bottom + (parts.isState(part) ? 0 : 9) }, text);
    },
    fade(part) {
      const arrow = part.closest(".arrow");
      (arrow?.querySelectorAll(".caption").length === 1 ? arrow : part).classList.add("sketch-faded");
    },
  };
})();
