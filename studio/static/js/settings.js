// A button marked data-copies copies the input of that id. Browsers offer the clipboard only on HTTPS and loopback.
document.addEventListener("click", async ({ target }) => {
  const input = document.getElementById(target.closest("[data-copies]")?.dataset.copies);
  if (!input) return;
  input.select();
  const copied = await navigator.clipboard?.writeText(input.value).then(() => true, () => false);
  htmx.trigger(document.body, "toast", { message: copied ? say("Copied.") : say("Selected. Copy it with the keyboard.") });
});

// The password is asked for only once the email address is being changed.
document.getElementById("details-email")?.addEventListener("input", () => (document.getElementById("confirming").hidden = false));
