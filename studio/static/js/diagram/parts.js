// The states, tracks and arrows of the picture. An arrow that several outcomes share is a part for each, known by its caption.
const middleOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });
const drawIn = (parent, tag, attributes, textContent = "") => {
  const element = Object.assign(document.createElementNS("http://www.w3.org/2000/svg", tag), { textContent });
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return parent.appendChild(element);
};
const parts = (() => {
  const all = (selector) => [...(document.getElementById("stage")?.querySelectorAll(selector) ?? [])];
  const withPlace = (place) => (place ? all(`[data-place="${CSS.escape(place)}"]`).filter((each) => each.matches(".state, .track, .caption")) : []);
  // A card holds captions, and a button may hold nothing, so its outline takes the focus.
  const faceOf = (part) => part.querySelector(":scope > :is(.body, .plate)");

  return {
    all,
    withPlace,
    faceOf,
    find: (place) => withPlace(place)[0],
    isState: (part) => part.classList.contains("state"),
    isTrack: (part) => Boolean(part.dataset.place?.startsWith("track:")),
    // The path of the track in which a step at this place would stand.
    levelOf: (place) => (place.startsWith("track:") ? place : place.replace(/\/?[^/]*$/, "")).replace(/^\w+:/, ""),
    runsRight: () => document.getElementById("switches").elements.direction.value === "right",
    at(element) {
      const hit = element.closest("#stage :is(.state, .track, .caption, .arrow, .stub)[data-place]");
      if (hit?.matches(".stub")) return all(`.caption[data-marks~="${CSS.escape(hit.dataset.marks.split(" ").findLast(Boolean))}"]`)[0];
      return hit?.matches(".arrow") ? hit.querySelector(".caption") : hit;
    },
    focus: (part) => part && faceOf(part).focus({ preventScroll: true }),
  };
})();
