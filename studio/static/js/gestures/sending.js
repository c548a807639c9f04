// Nobody waits for a gesture to be saved. So they are sketched at once and sent one at a time, and each answer brings
// those that still wait up to date. A gesture has a `name`, a `subject`, `values`, a `sketch()` and a `refused(errors)`.
const sending = (() => {
  const [layer, stage] = ["gestures", "stage"].map((id) => document.getElementById(id));
  const queue = [];
  const beingAsked = new Set(); // subjects of gestures that are still being typed
  let [markup, touched, afterwards, focusedSketch] = [];

  stage.addEventListener("picture-shown", ({ detail }) => {
    ({ markup } = detail);
    for (const gesture of queue) gesture.sketch();
    parts.focus(parts.find(focusedSketch));
  });
  stage.addEventListener("picture-leaving", () => (focusedSketch = document.activeElement.closest("#stage .sketch")?.dataset.place));

  const send = async ({ name, subject, target, values }) => {
    const body = new URLSearchParams([...new FormData(document.getElementById("switches")), ...values]);
    for (const [key, value] of Object.entries({ at: subject.place, option: subject.option, seen: subject.seen, target: target?.place })) body.set(key, value ?? "");
    const held = unchanged.about("gestures");
    try {
      const response = await post(new URL(name, new URL(layer.dataset.url, location.href)), body, { headers: held.headers });
      return JSON.parse(held.whole(await response.text(), (header) => response.headers.get(header)));
    } catch ({ message }) {
      return { errors: { "": message } };
    }
  };

  const waiting = () => [...beingAsked, ...queue.flatMap(({ subject, target }) => [subject, target ?? []].flat())];

  const adopt = (done, answer) => {
    const [was, isAlone] = [subjects.all(), answer.was === stage.querySelector("[data-digest]").dataset.digest];
    // A sketched state gets its key, and a renamed outcome may get another.
    const earlier = done.name === "rename" ? done.subject.place : done.name === "add" && done.sketchPlace;
    for (const part of parts.withPlace(earlier)) part.dataset.place = answer.place;
    const moved = waiting().filter(({ place }) => place === earlier);
    for (const subject of moved) subject.place = answer.place;
    const held = done.name === "delete" ? done.neighbour : done.name === "rename" ? answer.place : done.subject.place;
    htmx.trigger(stage, "show-picture", { markup: answer.picture, held, touched: answer.place });
    // Only what this gesture has changed counts as seen. After a deletion, options are no longer where they were.
    for (const subject of waiting()) {
      const isOwn = subject.place === done.subject.place;
      const isCurrent = moved.includes(subject) || (isAlone ? subject.seen === was[subject.place]?.seen : isOwn);
      if (isCurrent && !(isOwn && done.name === "delete")) subject.seen = subjects.factsOf(subject)?.seen;
    }
    touched = done.name === "delete" && !subjects.all()[answer.place] ? (done.neighbour ?? "") : answer.place;
    layer.querySelector("[role=status]").textContent = say("Saved.");
    if (answer.news) toast(answer.news);
  };

  const refuse = (failed, { picture, errors }) => {
    const lost = new Set([failed.sketchPlace]);
    for (const gesture of [...queue]) {
      if (![gesture.subject, gesture.target].some((each) => lost.has(each?.place ?? ""))) continue;
      queue.splice(queue.indexOf(gesture), 1);
      lost.add(gesture.sketchPlace);
      handBack(gesture.typed);
    }
    htmx.trigger(stage, "show-picture", { markup: picture ?? markup, held: failed.subject.place });
    afterwards = undefined;
    failed.refused(errors);
    return Boolean(picture);
  };

  const sendAll = async () => {
    layer.classList.add("is-unsent");
    let hasNews = false;
    while (queue.length) {
      const answer = await send(queue[0]);
      const gesture = queue.shift();
      htmx.trigger(stage, "htmx:abort"); // A picture that is on its way is older.
      if (answer.errors) hasNews = refuse(gesture, answer) || hasNews;
      else {
        adopt(gesture, answer);
        hasNews = true;
      }
    }
    if (hasNews) htmx.trigger(document.body, "draft-changed", { place: touched });
    touched = undefined;
    settle();
  };
  const settle = () => {
    if (queue.length) return;
    if (isLoading()) return setTimeout(settle, 15);
    layer.classList.remove("is-unsent");
    const then = afterwards;
    afterwards = undefined;
    then?.();
  };
  const whenIn = (then) => (layer.matches(".is-unsent") ? (afterwards = then) : then());

  // Undo, a link and another selection all mean the draft as the gestures leave it.
  addEventListener("click", (event) => {
    const control = layer.matches(".is-unsent") && event.target.closest("#undo, #redo, a[href]:not([target])");
    if (!control || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    whenIn(() => (document.getElementById(control.id) ?? control).click());
  }, true);
  addEventListener("place-chosen", (event) => {
    if (!queue.length) return;
    event.stopPropagation();
    whenIn(() => htmx.trigger(stage, "place-chosen", { place: event.detail.place }));
  }, true);
  addEventListener("beforeunload", (event) => queue.length && event.preventDefault());

  let made = 0;
  return {
    beingAsked,
    whenIn,
    make(gesture) {
      gesture.sketchPlace = `sketch ${++made}`;
      gesture.sketch();
      document.getElementById("undo").disabled = false;
      layer.querySelector("[role=status]").textContent = "";
      if (queue.push(gesture) === 1) sendAll();
    },
  };
})();
