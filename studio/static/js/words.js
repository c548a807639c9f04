// Scripts' sentences are messages too. The page hands over their translations, and the first argument is a literal.
const translations = JSON.parse(document.querySelector("meta[name=script-words]").content);
const say = (sentence, values = {}) => (translations[sentence] ?? sentence).replace(/%\((\w+)\)s|%%/g, (_, name) => (name ? values[name] : "%"));
const listOf = (items) => new Intl.ListFormat(document.documentElement.lang, { style: "narrow" }).format(items);
// A full-width stop has its space within it.
const sentences = (whole) => whole.join(" ").replace(/([。！？]) /g, "$1");
// As `fold_for_search` does on the server, whose matches must not be filtered out again here.
const AS_TYPED = { ı: "i", ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ß: "ss", ς: "σ", æ: "ae", œ: "oe", þ: "th", "‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-" };
const foldForSearch = (text) => text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").normalize("NFC").replace(/./gu, (letter) => AS_TYPED[letter] ?? letter);
