// Counts of open comments, painted on the diagram and the outline from #review-status. They need no new layout.
{
  // On a card's top edge, clear of the mark in its corner, or else beside a caption.
  const pin = (place, count) => {
    const part = parts.find(place);
    if (!part) return;
    const [picture, { width }] = [part.ownerSVGElement, parts.faceOf(part).getBBox()];
    const spot = part.matches(".caption") ? new DOMPoint(width - 3, -4) : new DOMPoint(width - 46, -13);
    const { x, y } = spot.matrixTransform(picture.getScreenCTM().inverse().multiply(part.getScreenCTM()));
    const badge = drawIn(picture, "g", { class: "comment-pin", "data-comments-of": place, transform: `translate(${x} ${y})` });
    drawIn(badge, "path", { d: "M5 0h12a5 5 0 0 1 5 5v6a5 5 0 0 1-5 5H9l-5 4v-4.1A5 5 0 0 1 0 11V5a5 5 0 0 1 5-5z" });
    drawIn(badge, "text", { x: 11, y: 11.5 }, count > 99 ? "99+" : count);
    badge.addEventListener("click", () => {
      if (document.getElementById("board")) htmx.trigger(picture.closest(".canvas"), "place-chosen", { place });
      else document.querySelector(`.thread[data-on="${CSS.escape(place)}"] a`)?.focus();
    });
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
}
