// Search and a small map, for a diagram that is larger than its frame.
for (const canvas of document.querySelectorAll(".canvas")) {
  const [frame, stage, search, count, map] = ["frame", "stage", "search", "found", "map"].map((name) => canvas.querySelector(`.canvas-${name}`));
  const [FEWEST_TO_SEARCH, MAP_WIDTH, MAP_HEIGHT] = [10, 170, 130];
  const lookAt = (x, y, isRead = false) => htmx.trigger(canvas, "look-at", { x, y, isRead });
  const folded = (text) => foldForSearch(text).replace(/\s/g, ""); // A line may break anywhere.
  let [found, shown] = [[], -1];

  const mark = () => {
    const words = search.value.split(/\s+/).map(folded).filter(Boolean);
    const parts = [...stage.querySelectorAll(":is(.state, .track, .caption)[data-place]")];
    found = words.length ? parts.filter((part) => {
      const text = folded([...part.querySelectorAll(":scope > text")].map((line) => line.textContent).join("") + (part.dataset.hides ?? ""));
      return words.every((word) => text.includes(word));
    }).sort((a, b) => b.classList.contains("state") - a.classList.contains("state")) : [];
    const hits = new Set(found);
    for (const part of parts) part.classList.toggle("is-found", hits.has(part));
    stage.classList.toggle("is-searched", words.length > 0);
    count.textContent = words.length ? say("%(count)s found", { count: found.length }) : "";
    drawMap();
  };

  const show = (index) => {
    if (!found.length) return;
    shown = (index + found.length) % found.length;
    const part = found[shown];
    gliding.afterwards(() => {
      const { x, y } = middleOf(part.getBoundingClientRect());
      if (part.isConnected) lookAt(x, y, true);
    });
    count.textContent = say("%(number)s of %(count)s", { number: shown + 1, count: found.length });
  };

  // The search is no switch of the diagram, though it stands among them.
  search.addEventListener("change", (event) => event.stopPropagation());
  search.addEventListener("input", () => {
    mark();
    show(0);
    shown = -1;
  });
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    show(event.shiftKey ? Math.max(shown, 0) - 1 : shown + 1);
    if (found.length) htmx.trigger(canvas, "place-chosen", { place: found[shown].dataset.place });
  });

  const [boxes, inView] = map.children;
  const drawMap = () => {
    const picture = stage.querySelector("svg");
    if (!picture) return;
    const { width, height } = picture.viewBox.baseVal;
    const scale = Math.min(MAP_WIDTH / width, MAP_HEIGHT / height);
    map.setAttribute("viewBox", `0 0 ${width} ${height}`);
    Object.assign(map.style, { width: `${width * scale}px`, height: `${height * scale}px` });
    boxes.replaceChildren(...[...picture.querySelectorAll(".state, .track")].map((state) => {
      const box = state.querySelector(":scope > :is(.outline, .body)").cloneNode();
      const { e, f } = state.getCTM();
      for (const name of ["fill", "stroke"]) box.removeAttribute(name);
      box.setAttribute("transform", `translate(${e} ${f})`);
      box.setAttribute("class", state.matches(".is-found, :has(.is-found)") ? "is-found" : "");
      box.classList.toggle("is-frame", state.parentElement.matches(".holder"));
      return box;
    }));
    search.hidden = !search.value && boxes.children.length < FEWEST_TO_SEARCH && !picture.querySelector(".chevron");
    frameMap();
  };

  const frameMap = () => {
    const [whole, view] = [stage, frame].map((each) => each.getBoundingClientRect());
    const scale = stage.offsetWidth / whole.width;
    map.classList.toggle("is-needed", !search.hidden && (whole.width > view.width || whole.height > view.height));
    if (!scale) return;
    const sides = { x: view.x - whole.x, y: view.y - whole.y, width: view.width, height: view.height };
    for (const [name, size] of Object.entries(sides)) inView.setAttribute(name, size * scale);
  };

  const steer = (event) => {
    if (!event.buttons) return;
    map.setPointerCapture(event.pointerId);
    const [small, whole] = [map, stage].map((each) => each.getBoundingClientRect());
    const share = (at, start, size) => Math.min(1, Math.max(0, (at - start) / size));
    lookAt(whole.x + whole.width * share(event.clientX, small.x, small.width), whole.y + whole.height * share(event.clientY, small.y, small.height));
  };
  map.addEventListener("pointerdown", steer);
  map.addEventListener("pointermove", steer);
  stage.addEventListener("panzoomchange", frameMap);
  // Whatever puts a new picture there. A card that glides is not yet where the map must show it.
  new MutationObserver(() => requestAnimationFrame(() => {
    mark();
    if (gliding.isUnderWay()) gliding.afterwards(drawMap);
  })).observe(stage, { childList: true, subtree: true });
}
