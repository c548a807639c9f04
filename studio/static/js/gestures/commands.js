// What each entry of the pad and the menu does. The entries are in templates/editor/gestures/tools.html.
// `begin` gets a gesture with its `subject`, and after a drag its `target` or the `point` at which it was dropped.
const commands = (() => {
  const layer = document.getElementById("gestures");
  const urlOf = (name, values) => new URL(`${name}?${new URLSearchParams(values)}`, new URL(layer.dataset.url, location.href)).href;
  const partOf = ({ subject }) => subjects.partOf(subject);
  const factsOf = ({ subject }) => subjects.factsOf(subject);
  // A sketch is drawn again on each new picture, which may no longer show its part.
  const sketching = (gesture, draw) => (gesture.sketch = () => partOf(gesture) && draw(partOf(gesture), factsOf(gesture)));
  const ask = (gesture, prepare) => {
    gesture.form = asking.formOf(gesture.name);
    inputs.offerNames(gesture.subject.place);
    prepare(gesture.form.elements, gesture.form);
    asking.show(gesture);
  };
  const openSettings = ({ subject }) => sending.whenIn(() => htmx.trigger(layer, "place-chosen", { place: subject.place, takesFocus: true }));

  const sketchStep = (gesture, name, kind) => {
    gesture.sketch = () => {
      const [near, onward] = [partOf(gesture), { approval: say("Approved"), task: say("Done"), tracks: say("All done") }[kind]];
      const card = sketches.card(gesture.sketchPlace, name(), near);
      if (near && parts.isState(near)) sketches.arrow(near, card);
      subjects.all()[gesture.sketchPlace] = { name: name(), isState: true, closes: kind === "end", by: [], onward };
      htmx.trigger(layer, "sketched");
    };
    gesture.sent = () => parts.focus(parts.find(gesture.sketchPlace));
  };
  const sketchArrow = (gesture, from, name, text) => {
    const head = parts.find(gesture.target?.place ?? inputs.stateNamed(name, gesture.subject.place));
    sketches.arrow(from, head ?? sketches.card("", name, from, gesture.point), text);
  };

  const add = (gesture, chosen) => ask(gesture, ({ kind, label, outcome, subject, value, tracks }, form) => {
    const [facts, caption] = [factsOf(gesture), form.querySelector("[for=ask-label]")];
    const [usualCaption, usualExample] = [caption.textContent, label.placeholder];
    const follow = () => {
      for (const part of form.querySelectorAll("[data-for-kind]")) part.hidden = part.dataset.forKind !== kind.value;
      caption.textContent = kind.value === "branch" ? say("Then go to") : usualCaption;
      label.placeholder = { end: say("Withdrawn"), tracks: say("Preparing") }[kind.value] ?? usualExample;
      label.setAttribute("list", kind.value === "branch" ? "gesture-states" : "");
      // An end on the usual way on would cut off all that follows.
      if (!isTypedInto(outcome)) inputs.preset(outcome, kind.value === "end" ? "" : facts?.onward);
      sketchStep(gesture, () => (kind.value === "branch" ? inputs.testInWords(form) : label.value), kind.value);
    };
    if (!facts?.isState) inputs.hide(outcome);
    inputs.oneTest(form);
    if (chosen) kind.value = chosen;
    inputs.startAt(chosen === "branch" ? subject : label);
    follow();
    form.addEventListener("change", ({ target }) => target.name === "kind" && follow());
    // After a click, typing goes on. The arrow keys click too, but with no pointer.
    form.addEventListener("click", ({ target, detail }) => target.name === "kind" && detail && setTimeout(() => (kind.value === "branch" ? subject : label).focus()));
    gesture.check = () => inputs.missing(subject, value, label, tracks);
  });

  const addFirst = (name, kind) => {
    const gesture = { name: "add", subject: { place: "" }, typed: name };
    sketchStep(gesture, () => name, kind);
    asking.send(gesture, new URLSearchParams({ label: name, kind }));
  };

  const track = (gesture) => ask(gesture, ({ label }) => {
    gesture.check = () => inputs.missing(label);
    sketching(gesture, (part) => sketches.note(part, label.value));
  });

  // States are picked for a track ahead of the gesture, or ticked in its form.
  document.getElementById("stage").addEventListener("click", (event) => {
    const state = event.shiftKey && event.target.closest(".state");
    if (state) event.stopImmediatePropagation();
    for (const each of state ? [state] : parts.all(".is-picked")) each.classList.toggle("is-picked");
  }, true);
  const wrap = (gesture) => ask(gesture, ({ label }, form) => {
    const [list, { place }] = [form.querySelector(".ask-states"), gesture.subject];
    const picked = [place, ...parts.all(".is-picked, .state.is-selected").map(({ dataset }) => dataset.place)];
    list.replaceChildren(...inputs.statesBeside(place).filter(([, { closes }]) => !closes).map(([value, { name }]) => {
      const row = list.firstElementChild.cloneNode(true);
      Object.assign(row.querySelector("input"), { value, defaultChecked: picked.includes(value) });
      row.querySelector("span").textContent = name;
      return row;
    }));
    gesture.check = () => inputs.missing(label);
    sketching(gesture, (part) => sketches.note(part, label.value));
  });

  const connect = (gesture) => ask(gesture, ({ outcome, to }) => {
    if (gesture.target) inputs.hide(to);
    gesture.check = () => inputs.missing(outcome);
    sketching(gesture, (part) => sketchArrow(gesture, part, to.value || outcome.value, outcome.value));
  });

  const lead = (gesture) => {
    sketching(gesture, (part) => {
      sketches.fade(part);
      sketchArrow(gesture, parts.find(part.closest(".arrow")?.dataset.from) ?? part, gesture.values.get("to"), factsOf(gesture).name);
    });
    if (gesture.target) asking.send(gesture, new URLSearchParams());
    else ask(gesture, ({ to }) => (gesture.check = () => inputs.missing(to)));
  };

  const rename = (gesture) => ask(gesture, ({ label }) => {
    inputs.preset(label, factsOf(gesture).name);
    gesture.check = () => inputs.missing(label);
    gesture.isUnchanged = () => label.value.trim() === factsOf(gesture)?.name;
    sketching(gesture, (part, facts) => sketches.name(part, (facts.name = label.value.trim())));
  });

  const who = (gesture) => (factsOf(gesture).hasOwnRules ? openSettings(gesture) : ask(gesture, ({ by }) => {
    for (const [value, text] of factsOf(gesture).by) by.appendChild(new Option(text, value, true, true)).dataset.wasThere = "yes";
    sketching(gesture, (part, facts) => {
      facts.by = [...by.selectedOptions].map(({ value, text }) => [value, text]);
      sketches.note(part, listOf(facts.by.map(([, text]) => text)) || "–");
    });
  }));

  const due = (gesture) => (factsOf(gesture).isDueByDate ? openSettings(gesture) : ask(gesture, ({ due_in: [amount, unit] }) => {
    const stored = factsOf(gesture).due ?? ["", unit.value];
    inputs.preset(amount, stored[0]);
    unit.value = stored[1];
    sketching(gesture, (part, facts) => {
      facts.due = [amount.value, unit.value];
      sketches.note(part, amount.value ? [amount.value, unit.selectedOptions[0].text].join(" ") : "–");
    });
  }));

  const condition = (gesture) => {
    const stored = factsOf(gesture).conditions[gesture.subject.option];
    if (!stored) return openSettings(gesture);
    ask(gesture, ({ subject, value }, form) => {
      const isCleared = () => !subject.value && !value.value;
      inputs.oneTest(form, stored);
      gesture.check = () => !isCleared() && inputs.missing(subject, value);
      sketching(gesture, (part) => sketches.note(part, isCleared() ? "–" : inputs.testInWords(form)));
    });
  };

  const disable = (gesture) => {
    const off = !factsOf(gesture).off;
    sketching(gesture, (part, facts) => ((facts.off = off) ? sketches.fade(part) : sketches.note(part, say("Enabled"))));
    asking.send(gesture, new URLSearchParams(off ? { off: "y" } : {}));
  };

  const remove = (gesture) => ask(gesture, (_, form) => {
    const [part, question] = [partOf(gesture), form.querySelector("#ask-question")];
    const arrow = parts.isState(part) ? parts.all(`.arrow[data-to="${CSS.escape(gesture.subject.place)}"]`)[0] : part.closest(".arrow");
    gesture.neighbour = arrow?.dataset.from || undefined;
    gesture.again = () => {
      question.setAttribute("aria-busy", "true");
      sending.whenIn(() => question.isConnected && htmx.ajax("GET", urlOf("deleting", { at: gesture.subject.place }), { source: question, target: question }));
    };
    question.addEventListener("htmx:afterSwap", () => {
      question.removeAttribute("aria-busy");
      htmx.trigger(layer, "asking-changed");
    });
    inputs.startAt(form.querySelector(".btn-danger"));
    sketching(gesture, sketches.fade);
    gesture.sent = () => parts.focus(parts.find(gesture.neighbour));
    queueMicrotask(gesture.again);
  });

  const tryFromHere = ({ subject }) => sending.whenIn(() => unsaved.mayLeave() && htmx.ajax("POST", layer.dataset.tryUrl, { source: layer, swap: "none", values: { state: subject.place } }));

  const isOpen = ({ closes }) => !closes;
  const leadsOn = ({ closes, stays, isTrack, isEmpty, isInherited }) => (isTrack ? isEmpty : !closes && !stays) && !isInherited;
  const ENTRIES = {
    add: { begin: add, suits: leadsOn },
    branch: { begin: (gesture) => add({ ...gesture, name: "add" }, "branch"), suits: leadsOn },
    track: { begin: track, suits: ({ holds, isInherited }) => holds && !isInherited },
    wrap: { begin: wrap, suits: leadsOn },
    connect: { begin: connect, suits: isOpen },
    lead: { begin: lead },
    condition: { begin: condition },
    who: { begin: who },
    due: { begin: due, suits: isOpen },
    rename: { begin: rename },
    disable: { begin: disable },
    try: { begin: tryFromHere, suits: ({ off }) => !off },
    settings: { begin: openSettings },
    delete: { begin: remove, suits: ({ isInherited }) => !isInherited },
  };

  return {
    addFirst,
    suits({ dataset }, subject) {
      const facts = subjects.factsOf(subject);
      return dataset.on.split(",").includes(facts.isState ? "state" : facts.isTrack ? "track" : "arrow") && (ENTRIES[dataset.gesture].suits?.(facts) ?? true);
    },
    begin: (name, subject, more) => ENTRIES[name].begin({ name, subject: { ...subject }, ...more }),
  };
})();
