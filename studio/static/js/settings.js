// A button marked data-copies copies the input of that id. Browsers offer the clipboard only on HTTPS and loopback.
on("click", "[data-copies]", async ({ dataset }) => {
  const input = document.getElementById(dataset.copies);
  input.select();
  const copied = await navigator.clipboard?.writeText(input.value).then(() => true, () => false);
  toast(copied ? say("Copied.") : say("Selected. Copy it with the keyboard."));
});

// The password is asked for only once the email address is being changed.
document.getElementById("details-email")?.addEventListener("input", () => (document.getElementById("confirming").hidden = false));
