// Exports are fetched with the switches and marks that are on screen, and say what their format leaves out.
{
  const [MAX_SIDE, MAX_PIXELS] = [16_000, 50_000_000];
  const PIXELS_A_POINT = 96 / 72;

  const fetchExport = async (url) => {
    const switches = document.getElementById("switches");
    const body = new FormData(switches ?? undefined);
    const shown = document.getElementById("marks")?.dataset;
    if (switches && shown && switches.elements.marked?.checked !== false) {
      body.set("marks", shown.marks);
      body.set("notes", shown.notes);
    }
    document.body.classList.add("is-waiting");
    return post(url, body, { isWanted: ({ ok }) => ok }).finally(() => document.body.classList.remove("is-waiting"));
  };

  // Drawn by the browser, which has the fonts for whatever its reader can read.
  const picture = async (answer, wanted = 2) => {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(await answer.text())}`;
    await image.decode();
    const scale = Math.min(wanted * PIXELS_A_POINT, MAX_SIDE / Math.max(image.width, image.height), Math.sqrt(MAX_PIXELS / (image.width * image.height)));
    const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas.convertToBlob();
  };

  const save = async ({ href: url, dataset: { drawnFrom } }) => {
    const answer = await fetchExport(drawnFrom ?? url);
    const [, encoded, plain] = answer.headers.get("Content-Disposition").match(/^(?:.*filename\*=UTF-8''(.+)|.*filename="?([^";]+))/);
    const name = encoded ? decodeURIComponent(encoded) : plain;
    const download = drawnFrom ? name.replace(/svg$/, "png") : name;
    const href = URL.createObjectURL(await (drawnFrom ? picture(answer, new URL(url).searchParams.get("scale")) : answer.blob()));
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    const notes = JSON.parse(answer.headers.get("Waypost-Notes"));
    toast([say("Downloaded %(file)s.", { file: download }), ...notes].join("\n"), { stays: notes.length > 0 });
  };

  const copy = async (url) => {
    if (!navigator.clipboard) throw new Error(say("Browsers let only HTTPS sites copy images. Download the PNG instead."));
    await navigator.clipboard.write([new ClipboardItem({ "image/png": fetchExport(url).then(picture) })]);
    toast(say("The diagram is on the clipboard."));
  };

  on("click", "[data-exports], [data-copies]", (chosen, event) => {
    event.preventDefault();
    (chosen.dataset.copies ? copy(chosen.dataset.copies) : save(chosen)).catch(({ message }) => toast(message, { isError: true }));
  });
}
