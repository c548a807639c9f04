// The diagram of the Insights tab. Its figures take room, so they are sent along whenever it is drawn.
{
  const redraw = () => htmx.trigger(document.body, "redraw");
  const shown = document.getElementById("switches")?.elements.marked;
  shown?.addEventListener("change", redraw);

  document.getElementById("stage")?.addEventListener("htmx:configRequest", ({ detail }) => {
    Object.assign(detail, { verb: "post", useUrlParams: false });
    detail.headers["Content-Type"] = "application/x-www-form-urlencoded";
    const { marks, notes } = document.getElementById("marks").dataset;
    if (shown.checked) Object.assign(detail.parameters, { marks, notes });
  });

  document.addEventListener("place-chosen", ({ detail: { place } }) => {
    const urls = JSON.parse(document.getElementById("figures").dataset.urls);
    if (Object.hasOwn(urls, place)) location.href = urls[place];
  });
}
