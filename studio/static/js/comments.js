// Counts of open comments, painted on the diagram and the outline from #review-status. They need no new layout.
{
  const drawn = (name, attributes) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [attribute, value] of Object.entries(attributes)) element.setAttribute(attribute, value);
    return element;
  };

  // A place may be drawn as several pieces. The count goes on a card’s top edge, clear of the mark in its corner, or else beside the first words.
  const cornerOf = (pieces) => {
    const card = pieces.find((piece) => piece.matches(".state"));
    const words = pieces.find((piece) => piece.querySelector("text"))?.querySelector("rect, text");
    const marked = card ? card.querySelector("rect, path, polygon, ellipse") : (words ?? pieces[0]);
    const { x, y, width, height } = marked.getBBox();
    if (card) return [marked, x + Math.max(0, width - 46), y - 13];
    return words ? [marked, x + width - 3, y - 4] : [marked, x + width / 2, y + height / 2];
  };

  const pin = (place, count) => {
    const pieces = [...document.querySelectorAll(`#stage [data-place="${CSS.escape(place)}"]`)];
    if (!pieces.length) return;
    const [marked, x, y] = cornerOf(pieces);
    const picture = marked.ownerSVGElement;
    const corner = new DOMPoint(x, y).matrixTransform(picture.getScreenCTM().inverse().multiply(marked.getScreenCTM()));
    const badge = drawn("g", { class: "comment-pin", "data-comments-of": place, transform: `translate(${corner.x} ${corner.y})` });
    const number = Object.assign(drawn("text", { x: 11, y: 11.5 }), { textContent: count > 99 ? "99+" : count });
    badge.append(drawn("path", { d: "M5 0h12a5 5 0 0 1 5 5v6a5 5 0 0 1-5 5H9l-5 4v-4.1A5 5 0 0 1 0 11V5a5 5 0 0 1 5-5z" }), number);
    badge.addEventListener("click", () => {
      if (document.getElementById("board")) htmx.trigger(picture.closest(".canvas"), "place-chosen", { place });
      else document.querySelector(`.thread[data-on="${CSS.escape(place)}"] a`)?.focus();
    });
    picture.append(badge);
  };

  const paint = () => {
    const counts = new Map(Object.entries(JSON.parse(document.getElementById("review-status")?.dataset.counts ?? "{}")));
    for (const old of document.querySelectorAll(".comment-pin, .comment-count")) old.remove();
    for (const [place, count] of counts) pin(place, count);
    for (const link of counts.size ? document.querySelectorAll("#board a[data-selects]") : []) {
      const count = counts.get(new URL(link.href).searchParams.get("at"));
      const title = say("Open comments: %(count)s", { count });
      if (count) link.append(Object.assign(document.createElement("span"), { className: "comment-count", textContent: count, title }));
    }
  };
  if (document.querySelector("#board, #comments")) {
    for (const name of ["htmx:afterSettle", "picture-shown"]) document.addEventListener(name, paint);
    paint();
  }

  document.addEventListener("keydown", (event) => {
    const form = event.target.closest(".comment-form");
    if (!form || event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });
}
