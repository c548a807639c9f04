// The pages of real requests.
{
  // States and fields belong to a process, and a value to its field, so choosing another drops them.
  const DEPENDENTS = { process: ["state", "field", "value"], field: ["value"] };
  document.getElementById("filters")?.addEventListener("input", ({ target }) => {
    for (const name of DEPENDENTS[target.name] ?? []) target.form.elements[name].value = "";
  });

  document.querySelector("[data-prints]")?.addEventListener("click", () => print());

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
    target.after(Object.assign(document.createElement("div"), { className: "field-error", role: "alert", textContent: fault }));
  });

  // A note that the server drew back into its form is still unsent, so it must count as typed.
  htmx.onLoad(() => {
    for (const box of document.querySelectorAll("[data-once] textarea:is([name=note], [name=text])")) {
      if (box.defaultValue) Object.assign(box, { value: box.value, defaultValue: "" });
    }
  });
}
