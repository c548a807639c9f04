// The pages of real requests.
{
  // States and fields belong to a process, and a value to its field, so choosing another drops them.
  const DEPENDENTS = { process: ["state", "field", "value", "sort", "columns"], field: ["value"] };
  document.getElementById("filters")?.addEventListener("input", ({ target }) => {
    for (const name of DEPENDENTS[target.name] ?? []) {
      const input = target.form.elements[name];
      if (input?.type === "hidden") input.remove();
      else if (input) input.value = "";
    }
  });

  document.querySelector("[data-prints]")?.addEventListener("click", () => print());

  // Each button of the inbox's bar counts the ticked requests that offer its outcome.
  const countTicks = () => {
    const bar = document.getElementById("several");
    if (!bar) return;
    const ticks = [...document.querySelectorAll(".request-tick")];
    const ticked = ticks.filter((tick) => tick.checked);
    for (const button of bar.querySelectorAll("[name=outcome]")) {
      const count = ticked.filter((tick) => tick.dataset.outcomes.split(" ").includes(button.value)).length;
      button.disabled = !count;
      button.lastElementChild.textContent = count ? `(${count})` : "";
    }
    Object.assign(bar.querySelector("[data-ticks-all]"), { checked: ticked.length === ticks.length, indeterminate: ticked.length % ticks.length > 0 });
  };
  on("change", "[data-ticks-all]", ({ checked }) => document.querySelectorAll(".request-tick").forEach((tick) => (tick.checked = checked)));
  on("change", "[data-ticks-all], .request-tick", countTicks);

  on("change", "#opens-next", ({ checked }) => localStorage.setItem("opens-next", checked));
  htmx.onLoad(() => {
    countTicks();
    const box = document.getElementById("opens-next");
    if (box) box.checked = box.defaultChecked = localStorage.getItem("opens-next") === "true";
  });

  // A file that the server would refuse is not sent, so the rest of the form stays as it is.
  const faultOf = ({ files, form, dataset }) => {
    const large = [...files].find((file) => file.size > dataset.mostEach);
    if (large) return dataset.tooLarge.replace("{name}", () => large.name);
    const all = [...form.querySelectorAll("input[type=file]")].flatMap((input) => [...input.files]);
    return all.reduce((sum, file) => sum + file.size, 0) > dataset.mostTogether ? dataset.tooMany : "";
  };
  document.addEventListener("change", ({ target }) => {
    if (!target.dataset.mostEach) return;
    const fault = faultOf(target);
    target.parentElement.querySelector(".field-error")?.remove();
    if (!fault) return;
    target.value = "";
    target.dispatchEvent(new Event("input", { bubbles: true }));
    target.parentElement.dataset.refusal = "";
    target.after(Object.assign(document.createElement("div"), { className: "field-error", role: "alert", textContent: fault }));
  });

  // A note that the server drew back into its form is still unsent, so it must count as typed.
  htmx.onLoad(() => {
    for (const box of document.querySelectorAll("[data-once] textarea:is([name=note], [name=text])")) {
      if (box.defaultValue) Object.assign(box, { value: box.value, defaultValue: "" });
    }
  });
}
