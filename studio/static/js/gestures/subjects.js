// What a gesture is about: a place, one of its options, and the fingerprint that it had when the gesture began.
// The facts come with the picture, from studio/editor/gestures/facts.py.
const subjects = (() => {
  const stage = document.getElementById("stage");
  let facts = { parts: {}, fields: [] };
  stage.addEventListener("picture-shown", () => (facts = JSON.parse(stage.querySelector("[data-facts]").dataset.facts)));

  // Two options may lead to one state, and then stand in their order.
  const optionOf = (part) => {
    const { place, marks = "" } = part.dataset;
    const path = marks.split(">")[1]?.toLowerCase();
    const alike = (facts.parts[place].paths ?? []).flatMap((each, option) => (each.toLowerCase() === path ? option : []));
    if (alike.length < 2) return alike[0] ?? 0;
    return alike[parts.withPlace(place).filter((each) => each.dataset.marks === marks).indexOf(part)] ?? 0;
  };

  return {
    all: () => facts.parts,
    fields: () => facts.fields,
    factsOf: ({ place }) => facts.parts[place],
    of: (part) => part && facts.parts[part.dataset.place] && { place: part.dataset.place, option: optionOf(part), seen: facts.parts[part.dataset.place].seen },
    partOf: ({ place, option }) => {
      const drawn = facts.parts[place] ? parts.withPlace(place) : [];
      return drawn.find((part) => optionOf(part) === option) ?? drawn[0];
    },
  };
})();
