// A diagram on a page: panning and zooming, and marking it without laying it out again.
// Its markup, and the element #marks that says what to paint, come from templates/macros/canvas.html.
{
  const MARKS = [...document.querySelectorAll("[data-explains]")].map((entry) => entry.dataset.explains);
  const MARGIN = 16;
  // A phone is held closer, and a cropped diagram is harder to move about there.
  const isPhone = matchMedia("(max-width: 30rem)").matches;
  const SMALLEST_READABLE = isPhone ? 0.5 : 0.75;

  const switches = document.getElementById("switches");

  // Only what is marked gets a badge. It bears the sign that the key gives its mark.
  const badge = (part, mark) => {
    part.querySelector(":scope > .mark-badge")?.remove();
    if (!mark || !part.matches(".state, .track, .caption")) return;
    const [x, y] = part.matches(".caption") ? [part.matches(".state > *") ? -10 : -4, 9] : [part.querySelector(":scope > .outline").width.baseVal.value - 3, 3];
    const sign = document.querySelector(`[data-explains=${mark}] span`).textContent;
    part.insertAdjacentHTML("beforeend", `<g class="mark-badge" transform="translate(${x} ${y})"><circle r="7.5"/><text y="4">${sign}</text></g>`);
  };

  const paint = () => {
    const { marks: json = "{}", selected } = document.getElementById("marks")?.dataset ?? {};
    const marks = switches.elements.marked?.checked === false ? {} : JSON.parse(json);
    for (const part of document.querySelectorAll("#stage :is([data-marks], [data-place])")) {
      const keys = (part.dataset.marks ?? "").split(" ");
      const strongest = Math.max(-1, ...keys.map((key) => MARKS.indexOf(marks[key])));
      if (strongest !== (part.strongest ?? -1)) {
        MARKS.forEach((mark, rank) => part.classList.toggle(`mark-${mark}`, rank === strongest));
        badge(part, MARKS[(part.strongest = strongest)]);
      }
      part.classList.toggle("is-selected", Boolean(selected) && (part.dataset.place === selected || ("hides" in part.dataset && keys.includes(selected))));
    }
    const painted = new Set(switches.elements.legend.checked ? Object.values(marks) : []);
    for (const entry of document.querySelectorAll("[data-explains]")) entry.hidden = !painted.has(entry.dataset.explains);
  };

  const offerPhases = () => {
    const select = switches.elements.phase;
    const [chosen, phases] = [select.value, document.querySelector("#stage [data-phases]")?.content.children ?? []];
    select.replaceChildren(select.options[0], ...phases);
    select.selectedIndex = Math.max(0, [...select.options].findIndex((option) => option.value === chosen));
    select.hidden = select.length === 1;
    switches.elements.listed.parentElement.hidden = !document.querySelector("#stage .chevron");
  };

  const setUp = (canvas) => {
    const frame = canvas.querySelector(".canvas-frame");
    const stage = canvas.querySelector(".canvas-stage");
    const panzoom = Panzoom(stage, { canvas: true, origin: "0 0", minScale: 0.01, maxScale: 4, cursor: "" });
    let steered = false;

    const place = (scale, x, y) => {
      panzoom.zoom(scale, { animate: false });
      panzoom.pan(x / scale, y / scale, { animate: false });
      // Panzoom draws on the next frame, and things are measured before that.
      stage.style.transform = `scale(${scale}) translate(${x / scale}px, ${y / scale}px)`;
    };
    const offset = () => Object.values(panzoom.getPan()).map((distance) => distance * panzoom.getScale());
    const panBy = (dx, dy) => place(panzoom.getScale(), offset()[0] + dx, offset()[1] + dy);
    const zoomAt = (factor, x = frame.clientWidth / 2, y = frame.clientHeight / 2) => {
      const [before, [left, top]] = [panzoom.getScale(), offset()];
      const scale = Math.min(4, Math.max(0.01, before * factor));
      steered = true;
      place(scale, x - ((x - left) * scale) / before, y - ((y - top) * scale) / before);
    };
    const fit = (smallest) => {
      const [width, height] = [stage.offsetWidth, stage.offsetHeight];
      if (!width || !frame.clientWidth) return;
      const across = (frame.clientWidth - 2 * MARGIN) / width;
      const whole = Math.min(across, (frame.clientHeight - 2 * MARGIN) / height, 1.15);
      const scale = whole > 0.8 * smallest ? whole : isPhone && across > smallest / 2 ? Math.min(across, smallest) : smallest;
      const [x, y] = [(frame.clientWidth - width * scale) / 2, (frame.clientHeight - height * scale) / 2];
      place(scale, Math.max(MARGIN, x), Math.max(MARGIN, y));
    };
    // Bring what matters into view, unless it is there already.
    const reveal = () => {
      const first = steered ? null : (stage.querySelector("[data-start]") ?? stage.querySelector(".state[data-place]"));
      const foremost = parts.find(document.getElementById("marks")?.dataset.foremost);
      const part = (foremost ?? stage.querySelector(".is-selected, .mark-current, .mark-slowest") ?? first)?.getBoundingClientRect();
      const view = frame.getBoundingClientRect();
      if (!part || (part.left >= view.left && part.right <= view.right && part.top >= view.top && part.bottom <= view.bottom)) return;
      const [left, top] = offset();
      const [dx, dy] = [view.left + view.right - part.left - part.right, view.top + view.bottom - part.top - part.bottom];
      const scale = panzoom.getScale();
      // No further than the diagram's edge, beyond which there is nothing to see.
      const within = (wanted, room) => (room > 2 * MARGIN ? room / 2 : Math.min(MARGIN, Math.max(room - MARGIN, wanted)));
      place(scale, within(left + dx / 2, view.width - stage.offsetWidth * scale), within(top + dy / 2, view.height - stage.offsetHeight * scale));
    };
    // By the shortest way, as far as it fits. Across and along are settled apart.
    const bringIn = (element, margin) => {
      const [part, view] = [element, frame].map((each) => each.getBoundingClientRect());
      const shift = (from, to) => (part[to] - part[from] > view[to] - view[from] - 2 * margin ? 0 : Math.max(0, view[from] + margin - part[from]) + Math.min(0, view[to] - margin - part[to]));
      const [dx, dy] = [shift("left", "right"), shift("top", "bottom")];
      if (dx || dy) panBy(dx, dy);
    };
    // The part that was touched stays where it was, and a growing picture shrinks for as long as it can be read.
    const hold = (part, was) => {
      const whole = Math.min((frame.clientWidth - 2 * MARGIN) / stage.offsetWidth, (frame.clientHeight - 2 * MARGIN) / stage.offsetHeight);
      if (!steered) place(Math.min(panzoom.getScale(), Math.max(whole, SMALLEST_READABLE)), ...offset());
      const [now, then] = [middleOf(part.getBoundingClientRect()), middleOf(was)];
      panBy(then.x - now.x, then.y - now.y);
      if (!steered) bringIn(stage, MARGIN);
    };
    const refit = () => {
      if (!steered) fit(SMALLEST_READABLE);
      paint();
      reveal();
    };

    frame.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top } = frame.getBoundingClientRect();
      zoomAt(Math.exp(-Math.max(-60, Math.min(60, event.deltaY)) / 300), event.clientX - left, event.clientY - top);
    }, { passive: false });

    frame.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
      const factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key];
      // On a state or an arrow, the arrow keys walk unless Shift is held.
      if (event.ctrlKey || event.metaKey || !(factor || (step && (event.target === frame || event.shiftKey)))) return;
      event.preventDefault();
      steered = true;
      if (factor) zoomAt(factor);
      else panBy(...step);
    });

    canvas.addEventListener("click", ({ target }) => {
      const zoom = target.closest("[data-zoom]")?.dataset.zoom;
      if (zoom === "fit") {
        fit(0);
        steered = stage.offsetHeight * SMALLEST_READABLE > frame.clientHeight;
      } else if (zoom) zoomAt(Number(zoom));
    });

    // `x` and `y` are in the window. What is to be read is also made large enough.
    canvas.addEventListener("look-at", ({ detail: { x, y, isRead } }) => {
      const whole = stage.getBoundingClientRect();
      const [before, scale] = [whole.width / stage.offsetWidth, Math.max(panzoom.getScale(), isRead ? SMALLEST_READABLE : 0)];
      steered = true;
      place(scale, frame.clientWidth / 2 - ((x - whole.x) * scale) / before, frame.clientHeight / 2 - ((y - whole.y) * scale) / before);
    });

    canvas.addEventListener("bring-in", ({ target }) => bringIn(target, MARGIN));
    canvas.addEventListener("pan-by", ({ detail: { x, y } }) => {
      steered = true;
      panBy(x, y);
    });

    let pressedAt;
    frame.addEventListener("pointerdown", ({ clientX, clientY }) => (pressedAt = [clientX, clientY]), true);
    frame.addEventListener("click", ({ target, clientX, clientY, detail: clicks }) => {
      const chosen = target.closest("[data-place]:not(.sketch)")?.dataset.place;
      if (pressedAt && Math.hypot(clientX - pressedAt[0], clientY - pressedAt[1]) > 4) steered = true;
      else if (!target.closest(".chevron")) {
        parts.focus(parts.at(target));
        if (chosen && clicks < 2) htmx.trigger(canvas, "place-chosen", { place: chosen });
      }
    });

    canvas.addEventListener("change", () => (steered = false));
    // `held` is the place that stays under the eye, and `touched` one that must be seen too.
    const show = ({ markup, held, touched }) => {
      const [before, was] = [gliding.note(), parts.find(held)?.getBoundingClientRect()];
      htmx.trigger(stage, "picture-leaving");
      stage.innerHTML = markup;
      offerPhases();
      paint();
      if (was && parts.find(held)) hold(parts.find(held), was);
      else refit();
      if (parts.find(touched)) bringIn(parts.find(touched), 3 * MARGIN);
      htmx.trigger(stage, "picture-shown", { markup });
      gliding.play(before);
    };
    stage.addEventListener("show-picture", ({ detail }) => show(detail));
    let folded;
    switches.addEventListener("folded", ({ detail }) => (folded = detail.place));
    stage.addEventListener("htmx:beforeSwap", ({ detail }) => {
      if (detail.xhr.status === 200) show({ markup: detail.serverResponse, held: steered ? folded : undefined });
      folded = undefined;
      detail.shouldSwap = false;
    });
    document.addEventListener("marks-changed", () => gliding.afterwards(reveal));
    new ResizeObserver(refit).observe(frame);
  };

  document.querySelectorAll(".canvas").forEach(setUp);

  // The switches are remembered from page to page, all but those that depend on the page.
  const remembered = () => [...switches.querySelectorAll("input:not([name=around], [name=marked], [name=folded])")];
  const keyOf = (input) => `diagram-${input.name}-${input.value}`;

  let drawn = {};
  const update = () => {
    const marks = document.getElementById("marks")?.dataset ?? {};
    if (switches.elements.around) switches.elements.around.value = marks.state ?? "";
    const asked = new URLSearchParams(new FormData(switches));
    asked.delete("marked");
    const wanted = { digest: marks.digest, view: String(asked), marks: JSON.stringify(marks) };
    // A gesture's picture comes before the rest of the page.
    const isOutdated = wanted.digest !== drawn.digest && wanted.digest !== document.querySelector("#stage [data-digest]")?.dataset.digest;
    if (isOutdated || wanted.view !== drawn.view) htmx.trigger(document.body, "redraw");
    else if (wanted.marks !== drawn.marks) {
      paint();
      htmx.trigger(document.body, "marks-changed");
    }
    drawn = wanted;
  };

  if (switches) {
    for (const input of remembered()) input.checked = JSON.parse(sessionStorage.getItem(keyOf(input)) ?? input.checked);
    let displaced; // The overview turns the diagram only for as long as it is shown.
    switches.addEventListener("change", ({ target }) => {
      const { direction } = switches.elements;
      if (target.name === "direction") displaced = undefined;
      if (target.name === "phase") {
        const own = target.selectedOptions[0].dataset.direction;
        [direction.value, displaced] = [own ?? displaced ?? direction.value, own && direction.value];
      }
      for (const input of remembered()) sessionStorage.setItem(keyOf(input), input.checked);
      paint();
      update();
    });
    switches.addEventListener("folded", update);
    document.addEventListener("htmx:afterSettle", update);
    htmx.onLoad(() => drawn.view ?? update());
  }
}
