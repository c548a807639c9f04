// The pages of real requests.
{
  // States and fields belong to a process, so choosing another drops them.
  document.getElementById("filters")?.addEventListener("input", ({ target }) => {
    if (target.name !== "process") return;
    for (const name of ["state", "field", "value"]) target.form.elements[name].value = "";
  });
}
