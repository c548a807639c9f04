// Scripts' sentences are messages too. The page hands over their translations, and the first argument is a literal.
const translations = JSON.parse(document.querySelector("meta[name=script-words]").content);
const say = (sentence, values = {}) => (translations[sentence] ?? sentence).replace(/%\((\w+)\)s|%%/g, (_, name) => (name ? values[name] : "%"));
