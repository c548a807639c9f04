// The dry run is drawn afresh after each step. What was typed or unfolded lasts until the request moves on.
{
  const run = document.getElementById("run");
  const typed = new Map();
  const revision = () => document.getElementById("run-head").dataset.revision;
  const inputs = () => [...(document.getElementById("decision")?.elements ?? [])].filter((input) => input.name && input.type !== "submit" && !input.closest(".cell"));
  // The amount and the unit of a duration share a name, and so do checkboxes.
  const keyOf = (input) => `${input.name} ${input.type} ${input.type === "checkbox" ? input.value : ""}`;

  on("input change", "#run [name]", (input) => {
    if (!inputs().includes(input)) return;
    typed.set(keyOf(input), { value: structuredClone(input.tomselect?.getValue() ?? input.value), checked: input.checked, files: input.files });
  });

  const restore = (input, { value, checked, files }) => {
    if (input.tomselect) input.tomselect.setValue(value);
    else Object.assign(input, { file: { files }, checkbox: { checked } }[input.type] ?? { value });
  };

  const showLatest = () => {
    const timeline = run.querySelector(".run-timeline");
    const latest = [...timeline.querySelectorAll(".moment:not(.is-ahead)")].at(-1);
    if (latest) timeline.scrollTop = latest.offsetTop - timeline.clientHeight / 2;
  };
  showLatest();
  run.addEventListener("htmx:afterSettle", showLatest);

  let before;
  run.addEventListener("htmx:beforeSwap", ({ detail }) => {
    // What was refused is still wanted, perhaps by someone else.
    if (detail.xhr.status === 200 && detail.requestConfig.elt.closest("#decision, [data-afresh]")) typed.clear();
    before = { revision: revision(), open: [...run.querySelectorAll(".fold[open]")].map((fold) => fold.id) };
  });
  run.addEventListener("htmx:afterSettle", () => {
    if (revision() !== before.revision) return typed.clear();
    for (const id of before.open) document.getElementById(id)?.setAttribute("open", "");
    for (const input of inputs()) if (typed.has(keyOf(input))) restore(input, typed.get(keyOf(input)));
    if (typed.size) document.getElementById("decision")?.dispatchEvent(new Event("restored", { bubbles: true }));
  });
}
