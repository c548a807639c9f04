// A long answer comes in named passages, and without those that this page holds of the last one: see studio/unchanged.py.
const unchanged = (() => {
  const [HEADER, MARK, NAME_LENGTH, MOST_NAMES] = ["Waypost-Passages", "\x1e", 12, 300];
  const lastAnswers = new Map();

  // For one call: the header that it sends, and how to read its answer.
  const about = (topic) => {
    const held = lastAnswers.get(topic) ?? new Map();
    const whole = (text, header) => {
      if (!header(HEADER)) return text;
      const passages = text.split(MARK).slice(1).map((each) => [each.slice(0, NAME_LENGTH), each.slice(NAME_LENGTH) || held.get(each)]);
      lastAnswers.set(topic, new Map(passages));
      return passages.map(([, passage]) => passage).join("");
    };
    return { headers: { [HEADER]: [...held.keys()].slice(0, MOST_NAMES).join(" ") || "none" }, whole };
  };

  document.addEventListener("htmx:beforeSend", ({ detail: { xhr, pathInfo } }) => {
    if (!document.querySelector("#board, #stage")) return;
    const { headers, whole } = about(new URL(pathInfo.finalRequestPath, location.href).pathname);
    xhr.setRequestHeader(HEADER, headers[HEADER]);
    // On the call itself, since an answer's events do not reach the document once its target has gone.
    let text;
    Object.defineProperty(xhr, "response", { get: () => (text ??= whole(xhr.responseText, (name) => xhr.getResponseHeader(name))) });
  });

  return { about };
})();
