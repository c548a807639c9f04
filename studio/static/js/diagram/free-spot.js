// Where a strip of buttons hides least: touching a part on any side, lying or standing. It is given from the part's corner.
const freeSpot = (() => {
  const [RIM, STEPS] = [5, 4]; // of the strip, which is clear; and how many places are tried each way from a side's middle
  const COSTS = { "[data-place] > text": 100, text: 3, ".body, .plate, .head, .chevron": 1 };
  const OUTSIDE = 1000;
  const shared = (a, b) => Math.max(0, Math.min(a.right, b.right) - Math.max(a.left, b.left)) * Math.max(0, Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
  const grown = ({ x, y, width, height }, by) => new DOMRect(x - by, y - by, width + 2 * by, height + 2 * by);

  const spots = (at, width, height, isUpright) => {
    const reach = Math.min(width, height); // So much of it stays beside the part.
    const sides = {
      right: (slide) => [at.width, (at.height - height) / 2 + (slide * Math.max(at.height + height - 2 * reach, reach)) / 2],
      left: (slide) => [-width, sides.right(slide)[1]],
      above: (slide) => [(at.width - width) / 2 + (slide * Math.max(at.width + width - 2 * reach, reach)) / 2, -height],
      below: (slide) => [sides.above(slide)[0], at.height],
    };
    const order = parts.runsRight() ? ["above", "below", "right", "left"] : ["right", "left", "above", "below"];
    const slides = Array.from({ length: 2 * STEPS + 1 }, (_, index) => (Math.ceil(index / 2) / STEPS) * (index % 2 ? -1 : 1));
    return order.flatMap((side) => slides.map(sides[side])).map(([x, y]) => ({ x, y, width, height, isUpright }));
  };

  const best = (at, strip, view) => {
    const [long, short] = [Math.max, Math.min].map((pick) => pick(strip.offsetWidth, strip.offsetHeight));
    const around = grown(at, long);
    const near = parts.all(".heading, .strip > :not(.holder), .holder > :not(.level)").filter((each) => shared(each.getBoundingClientRect(), around));
    const things = Object.entries(COSTS).flatMap(([selector, cost]) => near.flatMap((each) => [...each.querySelectorAll(selector)]).map((each) => [each.getBoundingClientRect(), cost]));
    const harm = ({ x, y, width, height }) => {
      const box = grown(new DOMRect(at.x + x, at.y + y, width, height), -RIM);
      const outside = box.width * box.height - shared(box, grown(view, -RIM));
      return Math.round(things.reduce((sum, [each, cost]) => sum + cost * shared(box, each), OUTSIDE * outside));
    };
    const all = [...spots(at, long, short, false), ...spots(at, short, long, true)].map((spot) => ({ ...spot, harm: harm(spot) }));
    return all.reduce((least, spot) => (spot.harm < least.harm ? spot : least));
  };

  // Looking round a large picture is slow, so a spot is kept for as long as it will do.
  let kept;
  return (part, strip, layer) => {
    const [at, view] = [parts.faceOf(part).getBoundingClientRect(), layer.getBoundingClientRect()];
    const [sizes, spot] = [String([Math.round(at.width), strip.offsetWidth + strip.offsetHeight, gliding.isUnderWay()]), kept?.spot];
    const fits = spot && shared(new DOMRect(at.x + spot.x, at.y + spot.y, spot.width, spot.height), grown(view, RIM)) >= spot.width * spot.height - 1;
    if (!fits || kept.part !== part || kept.sizes !== sizes) kept = { part, sizes, spot: best(at, strip, view) };
    strip.style.flexDirection = kept.spot.isUpright ? "column" : "";
    return kept.spot;
  };
})();
