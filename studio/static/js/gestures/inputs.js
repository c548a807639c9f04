// Filling in the inputs of a gesture's form.
const inputs = (() => {
  const offer = (list, names) => document.getElementById(`gesture-${list}`).replaceChildren(...[...new Set(names)].map((name) => new Option(name, name)));
  const statesBeside = (place) => Object.entries(subjects.all()).filter(([each, { isState }]) => isState && parts.levelOf(each) === parts.levelOf(place));
  const isSameName = (a, b) => a.trim().toLowerCase() === b.trim().toLowerCase();
  const preset = (input, text) => (input.value = input.defaultValue = text ?? "");

  return {
    preset,
    statesBeside,
    offerNames(place) {
      offer("states", statesBeside(place).map(([, { name }]) => name));
      offer("outcomes", Object.values(subjects.all()).filter(({ isState, isTrack }) => !isState && !isTrack).map(({ name }) => name));
    },
    stateNamed: (name, place) => statesBeside(place).find(([, each]) => isSameName(each.name, name))?.[0],
    hide(input) {
      input.closest(".field").hidden = true;
    },
    startAt(input) {
      input.dataset.first = "";
    },
    missing: (...needed) => needed.filter((input) => input.checkVisibility() && !input.value.trim()).map(({ name }) => ({ [name]: name === "value" ? say("Give a value to compare with.") : say("Type a name.") }))[0],

    // The tests and the values follow the field that is named.
    oneTest(form, stored = {}) {
      const { subject, test, value } = form.elements;
      const [unnamed, ...fields] = subjects.fields();
      let fitted;
      const fit = () => {
        const field = fields.find(({ name }) => isSameName(name, subject.value)) ?? unnamed;
        if (field === fitted) return;
        const wanted = [fitted ? test.value : stored.test, "gt", "eq"].find((name) => field.tests.some(([each]) => each === name));
        test.replaceChildren(...field.tests.map(([name, words]) => new Option(words, name, false, name === wanted)));
        form.querySelector("[data-if-new-field]").hidden = field !== unnamed;
        value.type = field.type;
        offer("values", field.values);
        fitted = field;
      };
      offer("fields", fields.map(({ name }) => name));
      preset(subject, stored.subject);
      fit();
      preset(value, stored.value);
      subject.addEventListener("input", fit);
    },
    testInWords: ({ elements: { subject, test, value } }) => [subject.value, test.selectedOptions[0].text, value.value].join(" "),
  };
})();
