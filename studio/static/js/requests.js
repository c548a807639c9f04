// The pages of real requests.
{
  // States and fields belong to a process, and a value to its field, so choosing another drops them.
  const DEPENDENTS = { process: ["state", "field", "value"], field: ["value"] };
  document.getElementById("filters")?.addEventListener("input", ({ target }) => {
    for (const name of DEPENDENTS[target.name] ?? []) target.form.elements[name].value = "";
  });
}
