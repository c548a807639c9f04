// Exports are fetched with the switches and marks that are on screen, and say what their format leaves out.
{
  const toast = (detail) => htmx.trigger(document.body, "toast", detail);

  const fetchExport = async (url) => {
    const switches = document.getElementById("switches");
    const body = new FormData(switches ?? undefined);
    const shown = document.getElementById("marks")?.dataset;
    if (switches && shown && switches.elements.marked?.checked !== false) {
      body.set("marks", shown.marks);
      body.set("notes", shown.notes);
    }
    const headers = { "X-CSRFToken": document.querySelector("[name=csrf-token]").content, "HX-Request": "true" };
    document.body.classList.add("is-waiting");
    const answer = await fetch(url, { method: "POST", body, headers }).finally(() => document.body.classList.remove("is-waiting"));
    if (!answer.ok) throw new Error(await answer.text());
    return answer;
  };

  const save = async (url) => {
    const answer = await fetchExport(url);
    const [, encoded, plain] = answer.headers.get("Content-Disposition").match(/^(?:.*filename\*=UTF-8''(.+)|.*filename="?([^";]+))/);
    const href = URL.createObjectURL(await answer.blob());
    const download = encoded ? decodeURIComponent(encoded) : plain;
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    const notes = JSON.parse(answer.headers.get("Waypost-Notes"));
    toast({ message: [`Downloaded ${download}.`, ...notes].join("\n"), stays: notes.length > 0 });
  };

  // Drawn by the browser, which has the fonts for whatever its reader can read.
  const picture = async (url) => {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(await (await fetchExport(url)).text())}`;
    await image.decode();
    const scale = Math.min(2, 16_000 / Math.max(image.width, image.height));
    const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas.convertToBlob();
  };

  const copy = async (url) => {
    if (!navigator.clipboard) throw new Error("Browsers let only HTTPS sites copy images. Download the PNG instead.");
    await navigator.clipboard.write([new ClipboardItem({ "image/png": picture(url) })]);
    toast({ message: "The diagram is on the clipboard." });
  };

  document.addEventListener("click", (event) => {
    const chosen = event.target.closest("[data-exports], [data-copies]");
    if (!chosen) return;
    event.preventDefault();
    (chosen.dataset.copies ? copy(chosen.dataset.copies) : save(chosen.href)).catch(({ message }) => toast({ message, isError: true }));
  });
}
