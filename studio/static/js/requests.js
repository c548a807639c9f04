// The pages of real requests.
{
  // The second click of a double click can land on the next page, whose button for the next state is in the same place.
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("form[data-once] button")) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);

  // States and fields belong to a process, so choosing another drops them.
  document.getElementById("filters")?.addEventListener("input", ({ target }) => {
    if (target.name !== "process") return;
    for (const name of ["state", "field", "value"]) target.form.elements[name].value = "";
  });
}
