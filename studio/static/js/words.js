// Scripts' sentences are messages too. The page hands over their translations, and the first argument is a literal.
const translations = JSON.parse(document.querySelector("meta[name=script-words]").content);
const say = (sentence, values = {}) => (translations[sentence] ?? sentence).replace(/%\((\w+)\)s|%%/g, (_, name) => (name ? values[name] : "%"));
const listOf = (items) => new Intl.ListFormat(document.documentElement.lang, { style: "narrow" }).format(items);
// A full-width stop has its space within it.
const sentences = (whole) => whole.join(" ").replace(/([。！？]) /g, "$1");
