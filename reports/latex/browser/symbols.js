// The commands of LaTeX's prose that stand for a character or a style.

/** @type {(byName: Record<string, string>) => Map<string, string>} */
const commandTable = (byName) => new Map(Object.entries(byName).map(([name, value]) => [`\\${name}`, value]));

export const SYMBOLS = commandTable({
  " ": " ",
  ",": "\u2009",
  ";": " ",
  ":": " ",
  "!": "",
  "&": "&",
  "%": "%",
  _: "_",
  "#": "#",
  $: "$",
  "{": "{",
  "}": "}",
  quad: "\u2003",
  qquad: "\u2003\u2003",
  dots: "…",
  ldots: "…",
  footnotemark: "*",
  S: "§",
  P: "¶",
  ss: "ß",
  o: "ø",
  O: "Ø",
  l: "ł",
  L: "Ł",
  ae: "æ",
  oe: "œ",
  aa: "å",
  AA: "Å",
  qed: "∎",
  TeX: "TeX",
  LaTeX: "LaTeX",
  textbackslash: "\\",
  textendash: "–",
  textemdash: "—",
  textquotedblleft: "“",
  textquotedblright: "”",
  textquoteleft: "‘",
  textquoteright: "’",
});

/** The combining character of each accent. */
export const ACCENTS = commandTable({
  "'": "\u0301",
  "`": "\u0300",
  "^": "\u0302",
  '"': "\u0308",
  "~": "\u0303",
  "=": "\u0304",
  ".": "\u0307",
  u: "\u0306",
  H: "\u030b",
  c: "\u0327",
  v: "\u030c",
});

/** The class in `latex.css` that each command gives its argument. */
export const STYLE_COMMANDS = commandTable({
  emph: "italic",
  textit: "italic",
  textsl: "italic",
  textbf: "bold",
  paragraph: "bold",
  texttt: "typewriter",
  textsc: "small-caps",
  textsf: "sans-serif",
  underline: "underlined",
  textsuperscript: "raised",
  footnote: "footnote",
  footnotetext: "footnote",
  fbox: "boxed",
  textup: "upright",
  textrm: "upright",
  textnormal: "upright",
  text: "",
  mbox: "",
});

/** The class that each command gives the rest of its group. */
export const STYLE_SWITCHES = commandTable({
  em: "italic",
  it: "italic",
  itshape: "italic",
  bf: "bold",
  bfseries: "bold",
  tt: "typewriter",
  ttfamily: "typewriter",
  sc: "small-caps",
  scshape: "small-caps",
  sf: "sans-serif",
  rm: "upright",
  normalfont: "upright",
  small: "",
  footnotesize: "",
});

/** @type {(text: string) => string} */
export const withLigatures = (text) =>
  text.replaceAll("---", "—").replaceAll("--", "–").replaceAll("``", "“").replaceAll("''", "”");
