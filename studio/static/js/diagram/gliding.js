// When a new picture takes the place of the old, each card glides from where it was, and the arrows catch up.
const gliding = (() => {
  const TIMING = { duration: 260, easing: "cubic-bezier(0.2, 0.7, 0.2, 1)" };
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  const keyOf = ({ classList, dataset }) => `${classList[0]} ${["state", "track"].includes(classList[0]) ? dataset.place : dataset.marks}`;
  const measured = () => parts.all(":is(.state, .track, .arrow, .stub)").map((each) => [each, each.getBoundingClientRect()]);
  let [finished, isUnderWay] = [Promise.resolve(), false];

  return {
    note: () => new Map(stillness.matches ? [] : measured().map(([each, box]) => [keyOf(each), box])),
    play(before) {
      if (!before.size) return;
      const stage = document.getElementById("stage");
      const [view, scale] = [stage.parentElement.getBoundingClientRect(), stage.getBoundingClientRect().width / stage.offsetWidth];
      const isSeen = (box) => box && box.right > view.left && box.left < view.right && box.bottom > view.top && box.top < view.bottom;
      const animations = measured().flatMap(([each, now]) => {
        const was = before.get(keyOf(each));
        const [dx, dy] = was ? [was.x - now.x, was.y - now.y] : [];
        if (!(isSeen(now) || isSeen(was)) || Math.hypot(dx, dy) < 2) return [];
        const keepsShape = was && (each.matches(".state, .track") || Math.hypot(was.width - now.width, was.height - now.height) < 2);
        return each.animate(keepsShape ? { translate: [`${dx / scale}px ${dy / scale}px`, "0 0"] } : { opacity: [0, 0, 1] }, { ...TIMING, ...(!keepsShape && { easing: "linear" }) });
      });
      isUnderWay = true;
      const ends = (finished = Promise.allSettled(animations.map((each) => each.finished)).then(() => (isUnderWay = finished !== ends)));
    },
    isUnderWay: () => isUnderWay,
    afterwards: (then) => finished.then(then),
  };
})();
