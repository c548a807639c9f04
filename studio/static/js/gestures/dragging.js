// Drawing an arrow from a state's handle, and leading one elsewhere by its head.
{
  const [layer, stage] = ["gestures", "stage"].map((id) => document.getElementById(id));
  const line = layer.querySelector(".drag-line path");
  const [LEAST_DRAG, EDGE, SPEED] = [5, 28, 9];
  let drag;

  const isOverFrame = ({ x, y }) => document.elementsFromPoint(x, y).includes(stage.parentElement);
  const stateAt = ({ x, y }, { place: from }) => {
    // The band that an arrow starts in is empty space. Any other stands for its holder.
    const band = `track:${parts.levelOf(from)}`;
    const hits = document.elementsFromPoint(x, y).map((each) => each.closest("#stage :is(.state, .stub, .track)")?.dataset.place);
    const place = hits.find((each) => each && (each === band || !each.startsWith("track:")));
    return subjects.all()[place]?.isState ? place : undefined;
  };
  const markTarget = (place) => {
    stage.querySelector(".is-target")?.classList.remove("is-target");
    parts.find(place)?.classList.add("is-target");
  };

  // At the frame's edge the picture comes to meet the pointer.
  const draw = () => {
    if (!drag) return;
    const [{ x, y }, view, origin] = [drag.point, stage.parentElement.getBoundingClientRect(), layer.getBoundingClientRect()];
    const [dx, dy] = [(x < view.left + EDGE) - (x > view.right - EDGE), (y < view.top + EDGE) - (y > view.bottom - EDGE)];
    if (dx || dy) htmx.trigger(stage, "pan-by", { x: dx * SPEED, y: dy * SPEED });
    const part = subjects.partOf(drag.subject);
    if (!part) return end();
    const from = middleOf(parts.faceOf(part).getBoundingClientRect());
    line.setAttribute("d", `M${from.x - origin.x} ${from.y - origin.y}L${x - origin.x} ${y - origin.y}`);
    markTarget(stateAt(drag.point, drag.subject));
    requestAnimationFrame(draw);
  };
  const end = () => {
    sending.beingAsked.delete(drag.subject);
    drag = undefined;
    layer.classList.remove("is-dragging");
    line.removeAttribute("d");
    markTarget();
  };

  on("pointerdown", ".pad [data-gesture=connect], .head-handle", (handle, { clientX: x, clientY: y, button }) => {
    if (button) return;
    drag = { name: handle.dataset.gesture ?? "lead", subject: { ...pad.subject() }, start: { x, y } };
    sending.beingAsked.add(drag.subject);
  });
  document.addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
    if (!drag || (!drag.point && Math.hypot(x - drag.start.x, y - drag.start.y) < LEAST_DRAG)) return;
    if (!drag.point) requestAnimationFrame(draw);
    drag.point = { x, y };
    layer.classList.add("is-dragging");
  });
  document.addEventListener("pointerup", () => {
    if (!drag) return;
    const { name, subject, point } = drag;
    end();
    if (!point || !isOverFrame(point)) return;
    const [place, part] = [stateAt(point, subject), subjects.partOf(subject)];
    const isWhereItWas = place && place === (part.closest(".arrow")?.dataset.to ?? subject.place);
    if (!isWhereItWas) commands.begin(name, subject, { point, target: place && { place, option: 0 } });
  });
  document.addEventListener("pointercancel", () => drag && end());
  document.addEventListener("keydown", (event) => {
    if (!drag || event.key !== "Escape") return;
    event.preventDefault();
    end();
  }, true);
}
