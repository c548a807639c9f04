// The picture for a keyboard and a screen reader: Tab enters it once, and the arrow keys follow its arrows.
if (document.getElementById("stage")) {
  const stage = document.getElementById("stage");
  const isDesigned = Boolean(stage.closest(".workspace-design"));
  // Elsewhere it is one image to a screen reader, until someone enters it.
  let isEntered = isDesigned;
  const linesOf = (part) => [...part.querySelectorAll(":scope > text")].map((line) => line.textContent).join(" ");
  const nameOf = (part) => [...part.querySelectorAll(":scope > text[font-weight]")].map((line) => line.textContent).join(" ");
  const states = () => parts.all(":is(.state, .track)[data-place]");

  const describe = () => {
    const role = isDesigned ? "button" : "img";
    const names = new Map(parts.all(":is(.stub, .state)[data-place]").reverse().sort((a, b) => parts.isState(a) - parts.isState(b)).map((each) => [each.dataset.place, nameOf(each) || linesOf(each)]));
    stage.querySelector("svg")?.setAttribute("role", "application");
    for (const part of parts.all(":is(.state, .track, .caption)[data-place]")) {
      const [words, { from, to } = {}] = [linesOf(part), part.closest(".arrow")?.dataset];
      const ends = { outcome: words, from: names.get(from) ?? say("any open state"), to: names.get(to) };
      const label = parts.isState(part) ? say("State: %(state)s", { state: words }) : parts.isTrack(part) ? say("Track: %(track)s", { track: words }) : to ? say("Arrow: %(outcome)s, from %(from)s to %(to)s", ends) : say("Outcome: %(outcome)s", ends);
      for (const [name, value] of Object.entries({ role, tabindex: -1, "aria-label": label })) parts.faceOf(part).setAttribute(name, value);
      const fold = part.querySelector(":scope > .chevron");
      if (fold) parts.faceOf(part).setAttribute("aria-keyshortcuts", "F");
      if (fold && isDesigned) parts.faceOf(part).setAttribute("aria-expanded", "fold" in fold.dataset);
    }
    enterAt(usualEntry());
  };

  const enterAt = (part) => {
    stage.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    if (part) parts.faceOf(part).setAttribute("tabindex", 0);
  };
  const usualEntry = () => parts.all(":is(.state, .track, .caption):is(.is-selected, .mark-current)")[0] ?? parts.all("[data-start]")[0] ?? states()[0];

  let left;
  stage.addEventListener("picture-leaving", () => (left = stage.contains(document.activeElement) && parts.at(document.activeElement)?.dataset));
  stage.addEventListener("picture-shown", () => {
    if (isEntered) describe();
    if (!left) return;
    const same = parts.withPlace(left.place);
    const next = same.find((each) => each.dataset.marks === left.marks) ?? same[0] ?? usualEntry();
    if (next) parts.focus(next);
    else stage.parentElement.focus();
  });
  document.addEventListener("marks-changed", () => isEntered && !stage.contains(document.activeElement) && enterAt(usualEntry()));
  stage.parentElement.addEventListener("focus", () => {
    if (!isEntered) describe();
    isEntered = true;
  });

  // Not on the picture itself, which a listener for focus would make a stop of its own.
  on("focusin", "#stage :is(.body, .plate)", (face) => {
    const part = face.parentElement;
    enterAt(part);
    const mark = [...part.classList].find((name) => name.startsWith("mark-"))?.slice("mark-".length);
    face.setAttribute("aria-description", document.querySelector(`[data-explains="${mark}"]`)?.lastChild.textContent.trim() ?? "");
    if (face.matches(":focus-visible")) gliding.afterwards(() => face === document.activeElement && htmx.trigger(face, "bring-in"));
  });

  const across = (part) => middleOf(part.getBoundingClientRect())[parts.runsRight() ? "y" : "x"];
  const captionsOf = (end, place) => parts.all(`.arrow[data-${end}="${CSS.escape(place)}"] .caption`);
  const leaving = (place) => [...captionsOf("from", place), ...(parts.find(place)?.querySelectorAll(".caption") ?? [])].sort((a, b) => across(a) - across(b));
  const nearest = (captions, state) => captions.sort((a, b) => Math.abs(across(a) - across(state)) - Math.abs(across(b) - across(state)))[0];
  const tailOf = (caption) => caption.closest(".arrow")?.dataset.from ?? caption.closest(".state")?.dataset.place ?? "";

  const entryOf = (level) => level.querySelector(":scope > .strip > [data-kind=start]") ?? level.querySelector(".state[data-place]");
  const along = (part, step) => {
    const { place } = part.dataset;
    const [holder, level] = [part.parentElement.querySelector(":scope.holder > .state"), part.closest(".holder > .level")];
    if (part.matches(".track")) return step > 0 ? entryOf(part.nextElementSibling) : holder;
    if (parts.isState(part)) return nearest(step > 0 ? leaving(place) : captionsOf("to", place), part) ?? (step < 0 ? level?.previousElementSibling : undefined);
    return parts.find(step > 0 ? part.closest(".arrow")?.dataset.to : tailOf(part));
  };
  // What leaves no state, as an outcome that is offered everywhere, stands after the states.
  const beside = (part, step) => {
    const row = part.matches(".state, .track") || !tailOf(part) ? [...states(), ...parts.all(".caption").filter((each) => !tailOf(each))] : leaving(tailOf(part));
    return row[row.indexOf(part) + step];
  };

  on("keydown", "#stage :is(.body, .plate)", ({ parentElement: part }, event) => {
    if (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
    const [isVertical, step] = { ArrowUp: [true, -1], ArrowDown: [true, 1], ArrowLeft: [false, -1], ArrowRight: [false, 1] }[event.key] ?? [];
    if (step) parts.focus((isVertical === parts.runsRight() ? beside : along)(part, step));
    else if (!["Enter", " "].includes(event.key)) return;
    else if (!part.matches(".sketch")) htmx.trigger(stage, "place-chosen", { place: part.dataset.place });
    event.preventDefault();
  });
}
