// Lists marked data-sortable are reordered by dragging a grip, or by the arrow keys while a grip has focus.
// Rows of a form only move. A list with data-move-url posts the item's data-item and its new position.
{
  const itemsOf = (list) => [...list.children].filter((item) => item.querySelector(".grip"));

  // Moves are sent in turn, and only the last one's answer is drawn, so that the list never jumps back.
  const unanswered = [];
  const sendMoves = async () => {
    while (unanswered.length) {
      const { url, list, values } = unanswered[0];
      await htmx.ajax("POST", url, { source: list, target: list, swap: "none", values }).catch(() => unanswered.splice(1));
      unanswered.shift();
    }
  };
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (unanswered.length > 1 && detail.target === unanswered[0].list) detail.shouldSwap = false;
  });

  const moved = (list, item) => {
    const { moveUrl, offset } = list.dataset;
    if (!moveUrl) return list.dispatchEvent(new Event("rows-changed", { bubbles: true }));
    const values = { item: item.dataset.item, position: Number(offset ?? 0) + itemsOf(list).indexOf(item) };
    if (unanswered.push({ url: moveUrl, list, values }) === 1) sendMoves();
  };

  const enhanceAll = () => {
    for (const list of document.querySelectorAll("[data-sortable]")) {
      if (!Sortable.get(list)) Sortable.create(list, { handle: ".grip", draggable: ">[data-item]", forceFallback: true, animation: 120, onUpdate: ({ item }) => moved(list, item) });
    }
  };
  enhanceAll();
  document.addEventListener("htmx:afterSettle", enhanceAll);

  onArrowKeys("[data-item] .grip", (grip, step) => {
    const item = grip.closest("[data-item]");
    const items = itemsOf(item.parentElement);
    const neighbour = items[items.indexOf(item) + step];
    if (!neighbour) return;
    // The neighbour moves, so that the focus stays where it is.
    item[step < 0 ? "after" : "before"](neighbour);
    moved(item.parentElement, item);
  });
}
