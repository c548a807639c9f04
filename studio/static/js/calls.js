// Every call carries the CSRF token, shows that it is under way, and shows its failure.
const toast = (message, options) => htmx.trigger(document.body, "toast", { message, ...options });
// For what is on the page now or comes later. The handler gets the element that matches, and the event.
const on = (names, selector, handler) => names.split(" ").forEach((name) => document.addEventListener(name, (event) => {
  const element = event.target.closest?.(selector);
  if (element) handler(element, event);
}));
// For text that has lost its place.
const handBack = (text) => text && toast(say("What you typed was not saved: %(text)s", { text }), { stays: true, adds: true });
const isLoading = () => Boolean(document.querySelector(".htmx-request:not([data-in-background], #stage)"));

const UNREACHABLE = say("The server cannot be reached. What you typed is still here: try again in a moment.");
// Our own refusals are plain text. Anything else, such as a proxy's page, is not fit to be shown.
const failureOf = (status, type, text) => (type?.startsWith("text/plain") ? text : say("The server answered with error %(status)s. Try again.", { status }));
const isJson = (answer) => answer.headers.get("Content-Type")?.startsWith("application/json");
// For an answer that is not swapped into the page. It fails with a sentence.
const post = async (url, body, { isWanted = isJson, headers } = {}) => {
  const ours = { "X-CSRFToken": document.querySelector("[name=csrf-token]").content, "HX-Request": "true" };
  const answer = await fetch(url, { method: "POST", body, headers: { ...ours, ...headers } }).catch(() => Promise.reject(new Error(UNREACHABLE)));
  if (isWanted(answer)) return answer;
  throw new Error(failureOf(answer.status, answer.headers.get("Content-Type"), await answer.text()));
};

{
  const toasts = document.getElementById("toasts");
  const fade = (note) => setTimeout(() => note.remove(), Math.max(3500, 70 * note.textContent.length));

  document.addEventListener("toast", ({ detail: { message, isError, stays = isError, adds } }) => {
    const note = Object.assign(document.createElement("div"), { className: "toast-note", textContent: message });
    note.classList.toggle("is-error", Boolean(isError));
    if (stays) {
      const close = Object.assign(document.createElement("button"), { textContent: "×", ariaLabel: say("Dismiss") });
      close.addEventListener("click", () => note.remove());
      note.append(close);
    } else fade(note);
    toasts[adds ? "append" : "replaceChildren"](note);
  });
  [...toasts.children].forEach(fade);

  // A browser that has lost its cookie gets a new token on signing in again, and its other tabs need that too.
  const token = document.querySelector("[name=csrf-token]");
  const tabs = new BroadcastChannel("csrf-token");
  tabs.postMessage(token.content);
  tabs.addEventListener("message", ({ data }) => {
    token.content = data;
    for (const input of document.querySelectorAll("[name=csrf_token]")) input.value = input.defaultValue = data;
  });
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.verb !== "get") detail.headers["X-CSRFToken"] = token.content;
  });

  const underWay = new Set();
  document.addEventListener("htmx:beforeSend", ({ target, detail: { xhr } }) => {
    if (target.matches("[data-in-background]")) return;
    underWay.add(xhr);
    document.body.classList.add("is-waiting");
    xhr.addEventListener("loadend", () => {
      underWay.delete(xhr);
      document.body.classList.toggle("is-waiting", underWay.size > 0);
    });
  });

  // An answer that only shows something is out of date once whatever asked for it has been replaced.
  // By then its events no longer reach the document, so the asker itself listens.
  const dropIfReplaced = (event) => event.currentTarget.isConnected || event.preventDefault();
  document.addEventListener("htmx:beforeSend", ({ target: asker, detail: { requestConfig } }) => {
    if (requestConfig.verb === "get" || asker.matches("[data-in-background]")) asker.addEventListener("htmx:beforeOnLoad", dropIfReplaced);
  });
  // A message may quote what someone typed, and htmx looks for out-of-band markup even when it swaps nothing.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) detail.shouldSwap = false;
  });

  document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => {
    const type = xhr.getResponseHeader("Content-Type") ?? "";
    const isFormAgain = [409, 422].includes(xhr.status) && type.startsWith("text/html");
    // An earlier "Saved." must not stand beside a form that was not.
    if (isFormAgain) toasts.replaceChildren();
    if (xhr.status < 400 || isFormAgain) return;
    toast(failureOf(xhr.status, type, xhr.responseText), { isError: true });
  });
  document.addEventListener("htmx:sendError", () => toast(UNREACHABLE, { isError: true }));
}
